import { explain, isObserving } from "@/lib/policy";
import type { Handler } from "@/lib/server/platform/http/route";
import { requireCandidate } from "./accept-policy";
import { enforcedGuardrails } from "./guardrails";
import { policyWork } from "./policy-work";

export const simulateCall: Handler<"POST /api/v1/policies/simulate"> = async (services, { body }) => {
  const { policy, written } = await requireCandidate(services, body);
  const guardrails = await enforcedGuardrails(services);
  const { decision, findings } = explain(policy, body, { guardrails, taskType: body.task_type });

  const paths = [decision, ...findings].map(({ rule }) => policy.pathOfRule(rule, body.tool) ?? null);
  const [line, ...lines] = await policyWork(services, "linesOf", written, paths);
  return {
    decision: { ...decision, line },
    observing: isObserving(policy, Date.now()),
    findings: findings.map((finding, index) => ({ ...finding, line: lines[index] })),
  };
};
