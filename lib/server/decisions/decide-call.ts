import type { DecideAnswer, DecideRequest } from "@/lib/contracts/decisions";
import type { Decision } from "@/lib/policy/decision";
import { requireAgent } from "@/lib/server/access/admit";
import { noteWaiting } from "@/lib/server/approvals/agent-presence";
import { SUBJECT_PREFIX } from "@/lib/server/approvals/approval-record";
import { askOrRedeem } from "@/lib/server/approvals/ask-or-redeem";
import { wasEverAsked } from "@/lib/server/approvals/asked-tools";
import type { NewEvent } from "@/lib/server/audit/audit-log";
import { withinLimits } from "@/lib/server/monitoring/limits/within-limits";
import { storable } from "@/lib/server/platform/database";
import { type Handler, requestSignal } from "@/lib/server/platform/http/route";
import { longPoll } from "@/lib/server/platform/long-poll";
import { takingTurns } from "@/lib/server/platform/turns";
import type { Services } from "@/lib/server/services";
import { judgeCall } from "./judge-call";

export type Decide = (request: DecideRequest, awaited?: string) => Promise<DecideAnswer>;

/** Whatever `work` decides is committed to the log before its result is given, plain decisions in one commit. */
export async function deciding<Result>(
  services: Services,
  environment: string,
  work: (decide: Decide) => Promise<Result>,
): Promise<Result> {
  const unlogged: NewEvent[] = [];
  const decide = async (request: DecideRequest, awaited?: string, exceeded?: Decision): Promise<DecideAnswer> => {
    const judged = await judgeCall(services, environment, request, exceeded);
    // A limit on calls passes with time, so it must not void an approval.
    const isLimited = judged.decision.outcome === "deny" && judged.decision.rule?.startsWith("limits.");
    const tool = { environment, agent: request.agent, tool: storable(request.tool) };
    if (!isLimited && (judged.decision.outcome === "approval" || awaited || (await wasEverAsked(services, tool)))) {
      // What came before in a batch must stand before it in the log.
      if (unlogged.length > 0 && judged.decision.outcome === "approval")
        await services.audit.append(unlogged.splice(0));
      const answer = await askOrRedeem(services, judged, awaited);
      if (answer) return answer;
    }
    const { spendPreparation, event } = judged;
    if (spendPreparation && event.outcome === "allow" && !(await spendPreparation(services.db))) {
      return decide(request, awaited, exceeded);
    }
    unlogged.push(event);
    // A commit later in the batch looks for it in the log.
    if (event.prepares) await services.audit.append(unlogged.splice(0));
    return judged.decision;
  };
  const result = await work((request, awaited) =>
    withinLimits(services, environment, request, (exceeded) => decide(request, awaited, exceeded)),
  );
  if (unlogged.length > 0) await services.audit.append(unlogged);
  return result;
}

export const decideAndWait: Handler<"POST /api/v1/decide"> = async (services, { key, body, http }) => {
  requireAgent(key, body.agent);
  const ask = (awaited?: string) => deciding(services, key.environment, (decide) => decide(body, awaited));
  const { wait } = body;
  let answer = await ask();
  if (!wait || answer.outcome !== "approval" || !answer.approval_id) return answer;

  const signal = requestSignal(services, http);
  await noteWaiting(services, answer.approval_id, wait);
  await longPoll(services.bus, {
    topics: ["approvals", "agents", "controls", "access"],
    concerns: (subject) => !/^(approval|asked) /.test(subject) || subject === SUBJECT_PREFIX + answer.approval_id,
    seconds: wait,
    signal,
    async read() {
      // An approval must not be spent on a caller who is gone.
      if (signal.aborted) return;
      await services.authenticate(http.incoming);
      answer = await ask(answer.approval_id);
    },
    isFinal: () => answer.outcome !== "approval",
  });
  if (signal.aborted && !services.draining.aborted && answer.approval_id)
    await noteWaiting(services, answer.approval_id, 0);
  return answer;
};

export const decideBatch: Handler<"POST /api/v1/decide/batch"> = (services, { key, body }) => {
  for (const { agent } of body.calls) requireAgent(key, agent);
  return deciding(services, key.environment, async (decide) => {
    const items: DecideAnswer[] = [];
    const pause = takingTurns();
    for (const call of body.calls) {
      items.push(await decide(call));
      await pause();
    }
    return { items };
  });
};
