import { formatProblem, type Policy, type PolicyProblem, readPolicy } from "@/lib/policy";
import { UsageError } from "./command";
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

/** The one operand of a command that takes its `what` on standard input. */
export function policyOperand([path, ...others]: string[], what: string): string {
  if (path && path !== "-" && others.length === 0) return path;
  throw new UsageError(`Name one policy file, and give ${what} on standard input, with < FILE.`);
}
