import { BOUNDS } from "@/lib/policy/bounds";
import { JsonGauge } from "@/lib/policy/json";
import type { DocumentPath } from "@/lib/policy/rule-path";
import { type PolicyDocument, policyDocument } from "@/lib/policy/schema/document";
import { expandBraces } from "@/lib/policy/wildcard";
import { meaningProblems } from "./meaning";
import type { PolicyProblem } from "./problems";
import { shapeProblems } from "./shape";
import { Source } from "./source";

export interface ReadOptions {
  /** The time that `observe_until` is checked against. */
  readonly now?: number;
  /** Further checks of a document that has passed these; its problems get their lines too. */
  readonly check?: (document: PolicyDocument) => Iterable<PolicyProblem>;
}

export type DocumentResult = { ok: true; document: PolicyDocument } | { ok: false; problems: PolicyProblem[] };

const MAX_BRACE_CHARACTERS = 1_000_000;
const gauge = new JsonGauge(BOUNDS.documentCharacters, BOUNDS.documentDepth, BOUNDS.documentValues);

/**
 * Validates a policy, given as text, a `Source` or a value, short of compiling its JSON Schemas. It needs no `eval`, so the
 * console can run it on each keystroke.
 */
export function readDocument(input: unknown, options: ReadOptions = {}): DocumentResult {
  const source = typeof input === "string" ? new Source(input) : input;
  if (!(source instanceof Source)) return validate(input, options);
  if (source.problems.length > 0) return refused(source.problems);
  const result = validate(source.value, options);
  if (result.ok) return result;
  const problems = result.problems.map((problem) => ({ ...problem, ...source.locate(problem.path) }));
  return refused(problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));
}

function validate(value: unknown, { now = Date.now(), check }: ReadOptions): DocumentResult {
  if (value instanceof Uint8Array || (typeof value === "string" && /^\S+\.(?:ya?ml|json)$/.test(value))) {
    const remedy = 'Give its text, as from readFileSync(path, "utf8").';
    return refused([{ message: "This is a file's name or bytes, not a policy.", remedy, path: [] }]);
  }
  const fault = value === undefined ? "nothing" : gauge.faultOf(value);
  if (fault) return refused([{ message: `The policy holds ${fault}.`, path: [] }]);
  // A copy, so that a later change to the caller's object can't change a compiled policy.
  const plain: unknown = JSON.parse(JSON.stringify(value));
  const reserved = pathOfReservedKey(plain);
  if (reserved) return refused([{ message: '"__proto__" can\'t be a key.', remedy: "Rename it.", path: reserved }]);
  if (overdrawsBraces(plain, { left: MAX_BRACE_CHARACTERS })) {
    return refused([
      { message: "The braces in its patterns make too many alternatives.", remedy: "Use * for some.", path: [] },
    ]);
  }
  const parsed = policyDocument.safeParse(plain, { jitless: true });
  if (!parsed.success)
    return refused(shapeProblems(policyDocument, plain, parsed.error.issues.slice(0, BOUNDS.documentProblems)));
  const problems = [...meaningProblems(parsed.data, now)];
  if (problems.length === 0 && check) problems.push(...check(parsed.data));
  return problems.length > 0 ? refused(problems) : { ok: true, document: parsed.data };
}

/** zod and Ajv both skip this key, which would silently drop a condition on it. */
function pathOfReservedKey(value: unknown): DocumentPath | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  for (const [key, member] of Object.entries(value)) {
    const rest = key === "__proto__" ? [] : pathOfReservedKey(member);
    if (rest) return [Array.isArray(value) ? Number(key) : key, ...rest];
  }
  return undefined;
}

/** Each pattern's alternatives are bounded, and so must their sum be, before any is compiled. */
function overdrawsBraces(value: unknown, budget: { left: number }): boolean {
  if (typeof value !== "object" || value === null) return false;
  // Patterns only stand in lists.
  for (const item of Array.isArray(value) ? value : []) {
    if (typeof item !== "string" || item.length > BOUNDS.pathCharacters || !item.includes("{")) continue;
    budget.left -= item.length * (expandBraces(item)?.length ?? 256);
    if (budget.left < 0) return true;
  }
  return Object.values(value).some((member) => overdrawsBraces(member, budget));
}

function refused(problems: PolicyProblem[]): DocumentResult {
  return { ok: false, problems: problems.slice(0, BOUNDS.documentProblems) };
}
