import {
  type DocumentPath,
  type PolicyDocument,
  PolicyError,
  type PolicyProblem,
  problemOfTest,
  readPolicy,
  runPolicyTests,
  Source,
} from "@/lib/policy";
import { inspectClientConfig } from "@/lib/policy/drills/client-config";
import { applyEdits, editValue, type PolicyEdit, rewriteSource } from "@/lib/policy/editing/edits";
import { ImportError } from "@/lib/policy/import/notes";
import { readToolList } from "@/lib/policy/import/tool-list";
import { isObject } from "@/lib/policy/json";
import { lintPolicy } from "@/lib/policy/lint";
import { leastPrivilegePolicy, narrowestGrant } from "@/lib/policy/suggest";
import { changesBetween } from "@/lib/server/agents/review/changes";

/** One request asks about one text several times. */
let latest: { text: string; source: Source } | undefined;

function sourceOf(text: string): Source {
  if (latest?.text !== text) latest = { text, source: new Source(text) };
  return latest.source;
}

/** What is wanted besides the policy. */
export interface Checks {
  tests?: boolean;
  lint?: boolean;
}

export interface Examined {
  document: PolicyDocument;
  /** The text as it would be stored, with schemas from the catalogue pinned. */
  source: string;
  failures: PolicyProblem[];
  lint: PolicyProblem[];
}

function examine(text: string, pins: PolicyEdit[], checks: Checks): Examined {
  const written = sourceOf(text);
  const placed = (problem: PolicyProblem) => ({ ...problem, ...written.locate(problem.path) });
  const result = readPolicy(isObject(written.value) ? editValue(written.value, pins) : text);
  if (!result.ok) throw new PolicyError(result.problems.map(placed).sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));

  const { document } = result.policy;
  const failed = checks.tests ? runPolicyTests(result.policy).filter((test) => !test.passed) : [];
  return {
    document,
    source: pins.length > 0 ? applyEdits(text, pins) : text,
    failures: failed.map((test) => placed({ ...problemOfTest(test), remedy: "Change the policy or the test." })),
    lint: checks.lint ? lintPolicy(document).map(({ message, remedy, path }) => placed({ message, remedy, path })) : [],
  };
}

/** The work whose time grows with the size of a policy or a file. Each takes and gives plain data, so it can run on another thread. */
const TASKS = {
  parse(text: string) {
    const { value, problems } = sourceOf(text);
    return { value, problems };
  },
  linesOf: (text: string, paths: (DocumentPath | null)[]) =>
    paths.map((path) => (path ? sourceOf(text).locate(path)?.line : undefined)),
  examine,
  applyEdits,
  rewriteSource,
  changesBetween,
  leastPrivilegePolicy,
  narrowestGrant,
  readToolList,
  inspectClientConfig,
};

export type Tasks = typeof TASKS;

export interface Order {
  name: keyof Tasks;
  args: unknown[];
}

/** An error loses its class between threads, so a policy's problems come back as data. */
export type Outcome<Result = unknown> = { result: Result } | { problems: readonly PolicyProblem[] };

export default function perform({ name, args }: Order): Outcome {
  try {
    return { result: Reflect.apply(TASKS[name], undefined, args) };
  } catch (error) {
    if (error instanceof PolicyError) return { problems: error.problems };
    if (!(error instanceof ImportError)) throw error;
    return { problems: [{ message: `${error.line ? `Line ${error.line}: ` : ""}${error.message}`, path: [] }] };
  }
}
