import { appendTo, type Entry, entryAt, type Listing, strictest } from "@/lib/policy/entry";
import { matchesExactly, matchesInAnyOrder, matchesPastOptions, optionValue, writtenOut } from "./matching";
import {
  ASSIGNMENT,
  type CommandPattern,
  isOption,
  type PatternWord,
  parseCommandPattern,
  programName,
} from "./pattern";

interface Candidate {
  readonly pattern: CommandPattern;
  readonly entry: Entry;
}

export interface SimpleCommand {
  /** Each as `NAME=value`. */
  readonly variables: readonly string[];
  readonly words: readonly string[];
  /** The words of the `env` or `export` that set the variables; a pattern for those may show them too. */
  readonly setBy?: readonly string[] | undefined;
}

/** Neither a program's name nor a word of a pattern can be this. */
const ANY = "\0";

export class CommandTable {
  /** By program, then by one more word that the command must hold. */
  private readonly index = new Map<string, Map<string, Candidate[]>>();
  private readonly fallback: Entry | undefined;

  constructor({ entries, fallback }: Listing) {
    this.fallback = fallback;
    for (const entry of entries) {
      const pattern = parseCommandPattern(entry.pattern);
      const [program, ...rest] = pattern.words;
      const programKey = program?.isLiteral ? programName(program.text) : ANY;
      const byWord = this.index.get(programKey) ?? new Map();
      this.index.set(programKey, byWord);
      const key = rest.findLast((word) => word.isLiteral && !isOption(word.text));
      appendTo(byWord, key?.text ?? ANY, { pattern, entry });
    }
  }

  lookUp({ variables, words, setBy }: SimpleCommand): Entry | undefined {
    const unshown = variables.length > 0 ? new Set(variables) : undefined;
    let grant: Entry | undefined;
    let restriction: Entry | undefined;
    for (const { pattern, entry } of this.candidatesFor(words)) {
      if (!pattern.variables.every((shown) => variables.some(shown.matches))) continue;
      const isLow = entry.tier === "low";
      const matches = isLow ? matchesExactly(pattern, words) : matchesPastOptions(pattern, words);
      if (!isLow) restriction = strictest(restriction, matches ? entry : looseRestriction(pattern, entry, words));
      if (!matches || entry.tier === "deny") continue;
      if (unshown) strikeShown(unshown, pattern.variables);
      // `CI=1 *` grants the variable, not every command after it.
      const isVariableOnly = pattern.words.length === 0 && pattern.variables.length > 0;
      if (!isVariableOnly || words.length === 0) grant = strictest(grant, entry);
    }
    if (unshown && setBy) {
      for (const { pattern, entry } of this.candidatesFor(setBy)) {
        if (entry.tier === "deny" || !matchesExactly(pattern, setBy)) continue;
        strikeShown(unshown, pattern.words);
        if (words.length === 0) grant = strictest(grant, entry);
      }
    }
    return strictest(restriction, (unshown?.size ? undefined : grant) ?? this.fallback);
  }

  private candidatesFor(words: readonly string[]): Candidate[] {
    const found: Candidate[] = [];
    for (const byWord of [this.index.get(programName(words[0] ?? "")), this.index.get(ANY)]) {
      if (byWord === undefined) continue;
      const lists = new Set([byWord.get(ANY)]);
      for (const word of words)
        lists.add(byWord.get(word)).add(isOption(word) ? byWord.get(optionValue(word)) : undefined);
      for (const list of lists) if (list) for (const candidate of list) found.push(candidate);
    }
    return found;
  }
}

function looseRestriction(pattern: CommandPattern, entry: Entry, words: readonly string[]): Entry | undefined {
  if (matchesInAnyOrder(pattern, words)) return entry;
  // `--no-verif` is `--no-verify`, but `--all` isn't `--allow-empty`. An approver can tell.
  const inFull = writtenOut(pattern, words);
  return inFull && matchesInAnyOrder(pattern, inFull) ? entryAt("medium", entry.rule, entry.pattern) : undefined;
}

function strikeShown(unshown: Set<string>, shown: readonly PatternWord[]): void {
  for (const word of shown) {
    if (ASSIGNMENT.test(word.text))
      for (const variable of unshown) if (word.matches(variable)) unshown.delete(variable);
  }
}
