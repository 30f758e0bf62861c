import type { FieldError, ProblemCode } from "@/lib/contracts/problem";
import {
  formatPath,
  formatProblem,
  type Policy,
  type PolicyProblem,
  problemOfTest,
  readPolicy,
  runPolicyTests,
  Source,
} from "@/lib/policy";
import { applyEdits, editValue } from "@/lib/policy/editing/edits";
import { isObject } from "@/lib/policy/json";
import { pinSchemas } from "@/lib/server/catalogue/pin";
import type { Transaction } from "@/lib/server/platform/database";
import { Problem } from "@/lib/server/platform/http/problem";

export interface Candidate {
  policy: Policy;
  /** The text as it would be stored, with schemas from the catalogue pinned. */
  source: string;
  /** The text as it was sent, which is where its author looks for a line. */
  written: Source;
}

export interface Submission {
  source: string;
  /** False keeps the catalogue out of it. */
  pin?: boolean;
}

export async function readCandidate(
  db: Transaction,
  { source: text, pin = true }: Submission,
): Promise<Candidate | { problems: PolicyProblem[] }> {
  requireStorable(text);
  const written = new Source(text);
  if (written.problems.length > 0) return { problems: written.problems };
  const pins = pin ? await pinSchemas(db, written.value) : [];
  const result = readPolicy(isObject(written.value) ? editValue(written.value, pins) : text);
  if (!result.ok) {
    const problems = result.problems.map((problem) => ({ ...problem, ...written.locate(problem.path) }));
    return { problems: problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)) };
  }
  return { policy: result.policy, source: pins.length > 0 ? applyEdits(text, pins) : text, written };
}

export async function requireCandidate(db: Transaction, submission: Submission): Promise<Candidate> {
  const candidate = await readCandidate(db, submission);
  if ("problems" in candidate) throw refusal("invalid_policy", "The policy is not valid", candidate.problems);
  return candidate;
}

/** The policy, if it is valid and passes its own tests. */
export async function acceptPolicy(db: Transaction, submission: Submission): Promise<Candidate> {
  const candidate = await requireCandidate(db, submission);
  const failures = testFailures(candidate);
  if (failures.length > 0) throw refusal("tests_failed", "The policy's tests fail, so nothing was published", failures);
  return candidate;
}

export function testFailures({ policy, written }: Candidate): PolicyProblem[] {
  return runPolicyTests(policy)
    .filter((test) => !test.passed)
    .map((test) => ({
      ...problemOfTest(test),
      remedy: "Change the policy or the test.",
      ...written.locate(test.path),
    }));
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
