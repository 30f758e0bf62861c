import type { Policy } from "@/lib/policy/compile";
import { type Call, type Decision, decisionAt } from "@/lib/policy/decision";
import type { Guardrails } from "@/lib/policy/schema/guardrails";
import { tighten } from "@/lib/policy/tighten";

/** The denial that the call would meet whatever the policy granted. */
export function guardrailAgainst(policy: Policy, call: Call, guardrails: Guardrails | undefined): Decision | undefined {
  const decision = tighten(policy, call, decisionAt("low", ""), { guardrails });
  return decision.tier === "deny" && decision.rule?.startsWith("guardrails") ? decision : undefined;
}
