import type { FieldError, ProblemCode } from "@/lib/contracts/problem";
import {
  formatPath,
  formatProblem,
  locate,
  type Policy,
  type PolicyProblem,
  readPolicy,
  runPolicyTests,
} from "@/lib/policy";
import { Problem } from "@/lib/server/platform/http/problem";

/** The policy, if it is valid and passes its own tests. */
export function acceptPolicy(source: string): Policy {
  requireStorable(source);
  const result = readPolicy(source, { now: Date.now() });
  if (!result.ok) throw refusal("invalid_policy", "The policy is not valid, so nothing was published", result.problems);

  const failures = runPolicyTests(result.policy)
    .filter((test) => !test.passed)
    .map(({ name, expected, decision, path }) => ({
      message: `"${name}" expects ${expected.join(" or ")} but gets ${decision.tier}: ${decision.reason}`,
      remedy: "Change the policy or the test.",
      path,
      ...locate(source, path),
    }));
  if (failures.length > 0) throw refusal("tests_failed", "The policy's tests fail, so nothing was published", failures);
  return result.policy;
}

export function requireStorable(source: string): void {
  if (source.includes("\0") || !source.isWellFormed()) {
    throw new Problem("invalid_policy", "The text holds NUL or broken Unicode. Save it as UTF-8 text.");
  }
}

export function refusal(code: ProblemCode, summary: string, problems: readonly PolicyProblem[]): Problem {
  const errors = problems.map((problem): FieldError => ({ ...problem, path: formatPath(problem.path) }));
  const first = problems.slice(0, 3).map((problem) => formatProblem(problem));
  return new Problem(code, `${summary}. ${first.join(" ")}`, { errors });
}
