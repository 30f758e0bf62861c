import { type Decision, explain, isObserving } from "@/lib/policy";
import type { Handler } from "@/lib/server/platform/http/route";
import { requireCandidate } from "./accept-policy";
import { enforcedGuardrails } from "./guardrails";

export const simulateCall: Handler<"POST /api/v1/policies/simulate"> = async (services, { body }) => {
  const { policy, written } = await requireCandidate(services.db, body);
  const guardrails = await enforcedGuardrails(services);
  const { decision, findings } = explain(policy, body, { guardrails, taskType: body.task_type });

  function placed<Judged extends Decision>(judged: Judged) {
    const path = policy.pathOfRule(judged.rule, body.tool);
    return { ...judged, line: path && written.locate(path)?.line };
  }

  return { decision: placed(decision), observing: isObserving(policy, Date.now()), findings: findings.map(placed) };
};
