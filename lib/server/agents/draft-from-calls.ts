import { BOUNDS, type Call, type PolicyTest } from "@/lib/policy";
import { editValue, type PolicyEdit } from "@/lib/policy/editing/edits";
import { sameValue } from "@/lib/policy/editing/rewrite";
import { own } from "@/lib/policy/json";
import { testFor } from "@/lib/policy/suggest/test-for";
import { pinsOf } from "@/lib/server/catalogue/pin";
import { Problem } from "@/lib/server/platform/http/problem";
import { type Handler, requestSignal } from "@/lib/server/platform/http/route";
import type { Services } from "@/lib/server/services";
import { requireCandidate } from "./accept-policy";
import { type Place, readDraft, replaceDraft } from "./drafts";
import { enforcedGuardrails } from "./guardrails";
import { policyWork } from "./policy-work";
import { maskedReader } from "./review/masked-reads";
import { type RecordedCall, scanCalls } from "./review/recorded-calls";

const MAX_DISTINCT_CALLS = 10_000;

async function openDraft(services: Services, place: Place) {
  const draft = await readDraft(services.db, place);
  const { policy, source } = await requireCandidate(services, draft);
  return { draft, policy, source, guardrails: await enforcedGuardrails(services) };
}

export const draftGrant: Handler<"POST /api/v1/drafts/{environment}/{agent}/grants"> = async (
  services,
  { person, params, body },
) => {
  const { draft, policy, source, guardrails } = await openDraft(services, params);
  if (body.truncated?.length && maskedReader(policy.document)({ ...body, masked: [] })) {
    throw new Problem("unprocessable", "The log holds this call cut short, so no rule can be made from it.");
  }
  const { tool, args, context, masked } = body;
  // An unlisted tool enters as the catalogue defines it, with no rule yet.
  const known = own(policy.document.tools, tool) ? undefined : (await pinsOf(services.db, [tool])).get(tool);
  const listing: PolicyEdit[] = known ? [{ op: "set", path: ["tools", tool], value: { ...known, rules: [] } }] : [];
  const grant = await policyWork(
    services,
    "narrowestGrant",
    editValue(policy.document, listing),
    { tool, args, context },
    { guardrails, masked: argumentPaths(masked) },
  );
  if (!grant.ok) throw new Problem("unprocessable", grant.reason);
  const edits = [...listing, ...grant.edits];
  await replaceDraft(services, person, draft, await policyWork(services, "applyEdits", source, edits));
  const changes = await policyWork(services, "changesBetween", policy.document, editValue(policy.document, edits));
  return { tier: grant.tier, changes: changes.map(({ text }) => text) };
};

export const draftTest: Handler<"POST /api/v1/drafts/{environment}/{agent}/tests"> = async (
  services,
  { person, params, body },
) => {
  const { draft, policy, source } = await openDraft(services, params);
  if (maskedReader(policy.document)(body)) {
    throw new Problem(
      "unprocessable",
      "A rule reads a value that the log holds masked, so a test of it would prove nothing. Type the call into the simulator.",
    );
  }
  const call = { tool: body.tool, args: body.args, context: body.context };
  const { tier } = policy.decide(call);
  const value = testFor(call, tier);
  // A test of the same call that was saved before a rule allowed it would now block publishing.
  const others = (policy.document.tests ?? []).filter((test) => !sameCall(test, value));
  await replaceDraft(
    services,
    person,
    draft,
    await policyWork(services, "applyEdits", source, [{ op: "set", path: ["tests"], value: [...others, value] }]),
  );
  return { expect: tier, replaced: others.length < (policy.document.tests?.length ?? 0) };
};

export const draftFromTraffic: Handler<"POST /api/v1/drafts/{environment}/{agent}/from-traffic"> = async (
  services,
  { person, params, body, http },
) => {
  const { draft, policy, source, guardrails } = await openDraft(services, params);
  const distinct = new Map<string, Call & { masked?: string[] }>();
  let calls = 0;

  function visit({ tool, args, context, masked, outcome }: RecordedCall): boolean {
    // Only what really ran, or was asked about, was needed: an attempt that was refused earns no grant.
    if (outcome === "deny") return false;
    calls++;
    distinct.set(JSON.stringify([tool, args, context]), { tool, args, context, masked: argumentPaths(masked) });
    return distinct.size >= MAX_DISTINCT_CALLS;
  }

  const { capped } = await scanCalls(services, {
    ...params,
    days: BOUNDS.observeDays,
    signal: requestSignal(services, http),
    visit,
  });
  if (calls === 0)
    throw new Problem("unprocessable", `${params.agent} has made no calls in ${params.environment} to draft from.`);
  const observed = [...distinct.values()];
  const pins = await pinsOf(services.db, [...new Set(observed.map(({ tool }) => tool))]);
  const inputs = Object.fromEntries([...pins].flatMap(([tool, { input }]) => (input ? [[tool, input]] : [])));
  const { document, refused } = await policyWork(services, "leastPrivilegePolicy", policy.document, observed, {
    guardrails,
    inputs,
  });
  // What the catalogue says of a new tool, such as that it is sensitive, outranks what its calls suggest.
  const tools = Object.entries(document.tools ?? {}).map(([name, tool]) => [
    name,
    own(policy.document.tools, name) ? tool : { ...tool, ...pins.get(name) },
  ]);
  const drafted = await policyWork(services, "rewriteSource", source, {
    ...document,
    tools: Object.fromEntries(tools),
  });
  await replaceDraft(services, person, { ...draft, revision: body.revision }, drafted);
  return { calls, capped: capped || distinct.size >= MAX_DISTINCT_CALLS, refused };
};

function argumentPaths(masked: string[] = []): string[] {
  return masked.filter((path) => path.startsWith("args.")).map((path) => path.slice("args.".length));
}

function sameCall(a: PolicyTest, b: PolicyTest): boolean {
  return sameValue([a.tool, a.args ?? {}, a.context ?? {}, a.task], [b.tool, b.args ?? {}, b.context ?? {}, b.task]);
}
