import { compileVerified, type Policy, type PolicyProblem } from "@/lib/policy";
import { pinSchemas } from "@/lib/server/catalogue/pin";
import type { Transaction } from "@/lib/server/platform/database";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Services } from "@/lib/server/services";
import { attemptWork, policyWork, refusal } from "./policy-work";
import type { Checks, Examined } from "./policy-work/tasks";

export interface Candidate extends Examined {
  policy: Policy;
  /** The text as it was sent, which is where its author looks for a line. */
  written: string;
}

export interface Submission {
  source: string;
  /** False keeps the catalogue out of it. */
  pin?: boolean;
}

export async function readCandidate(
  services: Services,
  { source: written, pin = true }: Submission,
  checks: Checks = {},
  db: Transaction = services.db,
): Promise<Candidate | { problems: readonly PolicyProblem[] }> {
  requireStorable(written);
  const { value, problems } = await policyWork(services, "parse", written);
  if (problems.length > 0) return { problems };
  const outcome = await attemptWork(services, "examine", written, pin ? await pinSchemas(db, value) : [], checks);
  return "problems" in outcome
    ? outcome
    : { ...outcome.result, policy: compileVerified(outcome.result.document), written };
}

export async function requireCandidate(
  services: Services,
  submission: Submission,
  checks?: Checks,
): Promise<Candidate> {
  const candidate = await readCandidate(services, submission, checks);
  if ("problems" in candidate) throw refusal("invalid_policy", "The policy is not valid", candidate.problems);
  return candidate;
}

/** The policy, if it is valid and passes its own tests. */
export async function acceptPolicy(services: Services, submission: Submission): Promise<Candidate> {
  const candidate = await requireCandidate(services, submission, { tests: true });
  const { failures } = candidate;
  if (failures.length > 0) throw refusal("tests_failed", "The policy's tests fail, so nothing was published", failures);
  return candidate;
}

export function requireStorable(source: string): void {
  if (source.includes("\0") || !source.isWellFormed()) {
    throw new Problem("invalid_policy", "The text holds NUL or broken Unicode. Save it as UTF-8 text.");
  }
}
