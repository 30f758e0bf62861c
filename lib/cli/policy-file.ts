import { readFile } from "node:fs/promises";
import { getSystemErrorMap } from "node:util";
import { formatProblem, type Policy, type PolicyProblem, readPolicy } from "@/lib/policy";
import { loadSqlParser } from "@/lib/policy/sql/load-parser";

export type PolicyFile = { path: string } & (
  | { ok: true; source: string; policy: Policy }
  | { ok: false; source?: string; problems: PolicyProblem[] }
);

/** A file that can't be read is one more problem, so that a command can report on all its files. */
export async function readPolicyFile(path: string): Promise<PolicyFile> {
  const source = await readTextFile(path);
  if (typeof source !== "string") return { path, ok: false, problems: [source] };
  const result = readPolicy(source);
  if (result.ok && result.policy.document.tables) await loadSqlParser();
  return { path, source, ...result };
}

export async function readTextFile(path: string): Promise<string | PolicyProblem> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  } catch (error) {
    const { errno, message, code } = error as NodeJS.ErrnoException;
    return code === "ERR_ENCODING_INVALID_ENCODED_DATA"
      ? { message: "The file is not UTF-8 text.", remedy: "Save it as UTF-8.", path: [] }
      : { message: `The file can't be read: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}.`, path: [] };
  }
}

/** One a line on standard error, as `FILE:LINE:COLUMN: message remedy`. */
export function printProblems(path: string, problems: readonly Omit<PolicyProblem, "path">[]): void {
  for (const problem of problems) console.error(formatProblem({ ...problem, path: [] }, path));
}

/** For a command that can't go on without the policy. */
export async function loadPolicyFile(path: string): Promise<Policy> {
  const file = await readPolicyFile(path);
  if (file.ok) return file.policy;
  printProblems(path, file.problems);
  throw new Error(`${path} is not a valid policy.`);
}
