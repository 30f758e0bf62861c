import { type AccessAnswer, accessRequest, authzenEndpoints } from "@/lib/contracts/authzen";
import { decideRequest } from "@/lib/contracts/decisions";
import { bodyLimits } from "@/lib/contracts/endpoint";
import { PROBLEM_STATUS } from "@/lib/contracts/problem";
import { argumentsDigest } from "@/lib/ledger/digest";
import { JsonGauge } from "@/lib/policy/json";
import { requireAgent } from "@/lib/server/access/admit";
import type { RuntimePrincipal } from "@/lib/server/access/principal";
import { Problem, validated } from "@/lib/server/platform/http/problem";
import type { Handler, HttpContext } from "@/lib/server/platform/http/route";
import { takingTurns } from "@/lib/server/platform/turns";
import type { Services } from "@/lib/server/services";
import { type Decide, deciding } from "./decide-call";

async function evaluate(
  services: Services,
  key: RuntimePrincipal,
  decide: Decide,
  input: unknown,
): Promise<AccessAnswer> {
  const { subject, action, resource, context: given = {} } = validated(accessRequest, input, "evaluation");
  requireAgent(key, subject.id);
  const { request_id, attempt_id, reason, ...rest } = given;
  // The resource goes into the context, so that an approval for one can't serve for another.
  const context = { ...rest, resource_type: resource.type, resource_id: resource.id };
  const call = { agent: subject.id, tool: action.name, args: resource.properties ?? {}, context };
  // With no id from the caller, the same question must still find the same approval. The day bounds a rejection.
  const { digestKey } = await services.policies.in(key.environment);
  const id =
    request_id ?? `authzen-${new Date().toISOString().slice(0, 10)}-${argumentsDigest(digestKey, call).slice(0, 32)}`;

  const { outcome, ...answer } = await decide(
    validated(decideRequest, { ...call, request_id: id, attempt_id, reason }, "evaluation"),
  );
  const approval_url = outcome === "approval" ? `${services.publicUrl}/inbox/${answer.approval_id}` : undefined;
  return { decision: outcome === "allow", context: { outcome, ...answer, request_id: id, approval_url } };
}

function echoRequestId(http: HttpContext): void {
  const id = http.incoming.headers["x-request-id"];
  if (id) http.outgoing.setHeader("x-request-id", id);
}

export const evaluateOne: Handler<"POST /access/v1/evaluation"> = (services, { key, body, http }) => {
  echoRequestId(http);
  return deciding(services, key.environment, (decide) => evaluate(services, key, decide, body));
};

const STOPS_AT = { execute_all: undefined, deny_on_first_deny: false, permit_on_first_permit: true };

export const evaluateMany: Handler<"POST /access/v1/evaluations"> = (services, { key, body, http }) => {
  echoRequestId(http);
  const { evaluations: items = [], options, ...defaults } = body;
  requireSmallWithDefaults(items, defaults);
  return deciding(services, key.environment, async (decide) => {
    if (items.length === 0) return evaluate(services, key, decide, defaults);
    const evaluations: AccessAnswer[] = [];
    const pause = takingTurns();
    for (const item of items) {
      await pause();
      const answer = await evaluate(services, key, decide, { ...defaults, ...item }).catch(asRefusal);
      evaluations.push(answer);
      if (answer.decision === STOPS_AT[options?.evaluations_semantic ?? "execute_all"]) break;
    }
    return { evaluations };
  });
};

const { depth } = bodyLimits({});
const { bytes, values } = bodyLimits(authzenEndpoints["POST /access/v1/evaluations"]);
const batchGauge = new JsonGauge(bytes, depth, values);

/** Each item is judged and logged with the defaults in it, so large defaults would cost a thousand times their size. */
function requireSmallWithDefaults(items: object[], defaults: object): void {
  const excess = items.length > 1 && batchGauge.faultOf(items.map((item) => ({ ...defaults, ...item })));
  if (excess) throw new Problem("too_large", `With the defaults in each, the evaluations hold ${excess}. Send fewer.`);
}

/** In a batch, the standard has a faulty item refused by itself. */
function asRefusal(error: unknown): AccessAnswer {
  if (!(error instanceof Problem)) throw error;
  return { decision: false, context: { error: { status: PROBLEM_STATUS[error.code], message: error.message } } };
}

export const describeAuthzen: Handler<"GET /.well-known/authzen-configuration"> = async ({ publicUrl }) => ({
  policy_decision_point: publicUrl,
  access_evaluation_endpoint: `${publicUrl}/access/v1/evaluation`,
  access_evaluations_endpoint: `${publicUrl}/access/v1/evaluations`,
});
