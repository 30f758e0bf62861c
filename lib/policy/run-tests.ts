import type { Policy } from "./compile";
import type { Decision, Tier } from "./decision";
import { listOf } from "./json";
import type { PolicyProblem } from "./reading/problems";
import type { DocumentPath } from "./rule-path";
import { judge } from "./tighten";

export interface PolicyTestResult {
  readonly name: string;
  readonly passed: boolean;
  readonly expected: readonly Tier[];
  readonly decision: Decision;
  /** The test's place in the document, for `locate`. */
  readonly path: DocumentPath;
}

const NO_GUARDRAILS = {};

/** Tests see the policy alone and enforced, so they give one result on a laptop and on the server. */
export function runPolicyTests(policy: Policy): PolicyTestResult[] {
  return (policy.document.tests ?? []).map(({ name, tool, args, context = {}, task, expect }, index) => {
    const decision = judge(policy, { tool, args, context }, { guardrails: NO_GUARDRAILS, taskType: task });
    const expected = listOf(expect);
    return {
      name: name ?? `test ${index + 1} (${tool})`,
      passed: expected.includes(decision.tier),
      expected,
      decision,
      path: ["tests", index],
    };
  });
}

export function problemOfTest({ name, expected, decision, path }: PolicyTestResult): PolicyProblem {
  return {
    message: `The test "${name}" expects ${expected.join(" or ")}, and got ${decision.tier}. ${decision.reason}`,
    path,
  };
}
