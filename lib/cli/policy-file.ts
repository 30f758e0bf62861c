import { formatProblem, type Policy, type PolicyProblem, readPolicy } from "@/lib/policy";
import { readText, UnreadableInput } from "./input";
import { printable } from "./output";

/** A file that can't be read is one more problem, so that a command can report on all its files. */
export function readSource(path: string): Promise<string | PolicyProblem> {
  return readText(path).catch((error) => {
    if (error instanceof UnreadableInput) return { message: error.reason, path: [] };
    throw error;
  });
}

/** One a line on standard error, as `FILE:LINE:COLUMN: message remedy`. */
export function printProblems(path: string, problems: readonly Omit<PolicyProblem, "path">[]): void {
  for (const problem of problems) console.error(printable(formatProblem({ ...problem, path: [] }, path)));
}

/** For a command that can't go on without the policy. */
export async function loadPolicyFile(path: string): Promise<Policy> {
  const result = readPolicy(await readText(path));
  if (result.ok) return result.policy;
  printProblems(path, result.problems);
  throw new Error(`${path} is not a valid policy.`);
}
