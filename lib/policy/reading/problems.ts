import type { DocumentPath } from "@/lib/policy/rule-path";

export interface PolicyProblem {
  readonly message: string;
  readonly remedy?: string;
  readonly path: DocumentPath;
  /** Counted from 1. Known when the policy came as text. */
  readonly line?: number;
  readonly column?: number;
}

/** `policy.yaml:7:5: message remedy`, or `line 7: …` without a file's name. */
export function formatProblem({ message, remedy, line, column }: PolicyProblem, file?: string): string {
  const place = file === undefined ? line && `line ${line}` : [file, line, column].filter(Boolean).join(":");
  return [place && `${place}:`, message, remedy].filter(Boolean).join(" ");
}

export class PolicyError extends Error {
  override readonly name = "PolicyError";

  constructor(readonly problems: readonly PolicyProblem[]) {
    super(`The policy is not valid:\n${problems.map((problem) => `  ${formatProblem(problem)}`).join("\n")}`);
  }
}

/** Edits from one word to the other, a swap of neighbours counting as one. */
function distance(from: string, to: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let row = 1; row <= from.length; row++) {
    const current = [row];
    for (let column = 1; column <= to.length; column++) {
      const swapped = row > 1 && from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1];
      current[column] = Math.min(
        (previous[column] ?? 0) + 1,
        (current[column - 1] ?? 0) + 1,
        (previous[column - 1] ?? 0) + (from[row - 1] === to[column - 1] ? 0 : 1),
        swapped ? (older[column - 2] ?? 0) + 1 : Infinity,
      );
    }
    [older, previous] = [previous, current];
  }
  return previous[to.length] ?? 0;
}

export function closest(word: string, candidates: readonly string[], edits = word.length > 4 ? 2 : 1) {
  return candidates
    .filter((candidate) => Math.abs(candidate.length - word.length) <= edits && candidate.length <= 200)
    .map((candidate) => ({ candidate, away: distance(word.toLowerCase(), candidate.toLowerCase()) }))
    .filter(({ away }) => away <= edits)
    .sort((a, b) => a.away - b.away)[0]?.candidate;
}

/** Words that people bring from other policy languages. */
const SYNONYMS = new Map(
  Object.entries({
    allow: "low",
    ask: "medium",
    approval: "medium",
    block: "deny",
    name: "agent",
    maximum: "max",
    minimum: "min",
    enum: "one_of",
    in: "one_of",
    eq: "equals",
    pattern: "matches",
    regex: "matches",
    default: "otherwise",
    taskType: "type",
    apiKey: "key",
  }),
);

export function suggest(word: string, candidates: readonly string[]): string {
  const synonym = SYNONYMS.get(word);
  const meant = synonym && candidates.includes(synonym) ? synonym : closest(word, candidates);
  if (meant !== undefined) return `Did you mean "${meant}"?`;
  return candidates.length > 0 ? `Use one of: ${candidates.slice(0, 25).join(", ")}.` : "Remove it.";
}
