import { ASSIGNMENT, type CommandPattern, parseCommandPattern, programName } from "@/lib/policy/commands/pattern";
import { parseHostPattern } from "@/lib/policy/hosts/table";
import { type PathPattern, parsePathPattern } from "@/lib/policy/paths/pattern";
import { fold } from "@/lib/policy/paths/place";
import { tables } from "@/lib/policy/schema/tables";
import { wildcard } from "@/lib/policy/wildcard";

export const PATTERN_TABLES = ["read", "write", "commands", "hosts"] as const;
export type PatternTable = (typeof PATTERN_TABLES)[number];

export function isPatternTable(key: string): key is PatternTable {
  return PATTERN_TABLES.includes(key as PatternTable);
}

export function isPattern(table: PatternTable, pattern: string): boolean {
  return tables[table].safeParse({ low: [pattern] }).success;
}

export interface PatternLogic {
  /** Yes only when `outer` certainly matches all that `inner` grants. */
  covers(outer: string, inner: string): boolean;
  /** No only when certainly nothing matches both. */
  mayOverlap(first: string, second: string): boolean;
}

/** Remembers what it has parsed, so make one for each table that is compared. */
export function patternLogic(table: PatternTable): PatternLogic {
  if (table === "commands") return logicOver(parseCommandPattern, commandCovers, commandsMayOverlap);
  if (table === "hosts") return logicOver(parseHostPattern, hostCovers, hostsMayOverlap);
  return logicOver(
    parsePathPattern,
    (outer, inner) => inner.every((one) => outer.some((other) => pathCovers(other, one))),
    (first, second) => first.some((one) => second.some((other) => pathsMayOverlap(one, other))),
  );
}

type Relation<Parsed> = (first: Parsed, second: Parsed) => boolean;

function logicOver<Parsed>(parse: (text: string) => Parsed, covers: Relation<Parsed>, overlap: Relation<Parsed>) {
  const known = new Map<string, Parsed>();
  const parsed = (text: string) => known.get(text) ?? (known.set(text, parse(text)).get(text) as Parsed);
  return {
    covers: (outer: string, inner: string) => outer === inner || covers(parsed(outer), parsed(inner)),
    mayOverlap: (first: string, second: string) => overlap(parsed(first), parsed(second)),
  };
}

/** A star of the inner text can only be matched by a star, so matching it as plain text proves the rest. */
function wordCovers(outer: string, inner: string): boolean {
  return outer.includes("*") ? wildcard(outer)(inner) : outer === inner;
}

function pathCovers(outer: PathPattern, { anchor, segments }: PathPattern): boolean {
  // The workspace and the home folder are somewhere under the root.
  if (outer.anchor === "root" && anchor !== "root")
    return pathCovers(outer, { anchor: "root", segments: ["**", ...segments] });
  const [start = "*"] = outer.segments;
  if (outer.anchor !== anchor || (start !== segments[0] && !start.includes("*"))) return false;
  let reached = [0];
  for (const expected of outer.segments) {
    const [first] = reached;
    if (first === undefined) return false;
    reached =
      expected === "**"
        ? Array.from({ length: segments.length - first + 1 }, (_, index) => first + index)
        : reached
            .filter((at) => at < segments.length && segments[at] !== "**" && wordCovers(expected, segments[at] ?? ""))
            .map((at) => at + 1);
  }
  return reached.includes(segments.length);
}

function pathsMayOverlap(first: PathPattern, second: PathPattern): boolean {
  if (first.anchor !== second.anchor) return true;
  for (const [index, one] of first.segments.entries()) {
    const other = second.segments[index];
    if (other === undefined || (one + other).includes("*")) return true;
    if (fold(one) !== fold(other)) return false;
  }
  return true;
}

function showsVariable({ variables, words }: CommandPattern): boolean {
  return variables.length > 0 || words.some(({ text }) => ASSIGNMENT.test(text));
}

function commandCovers(outer: CommandPattern, inner: CommandPattern): boolean {
  if (outer.variables.length > 0 || showsVariable(inner)) return false;
  if (!outer.isOpen && (inner.isOpen || inner.words.length !== outer.words.length)) return false;
  return outer.words.every((expected, index) => {
    const word = inner.words[index];
    if (word === undefined) return false;
    if (expected.isLiteral) return word.isLiteral && word.text === expected.text;
    return expected.text === "*" || (!word.text.includes("..") && wordCovers(expected.text, word.text));
  });
}

function commandsMayOverlap(first: CommandPattern, second: CommandPattern): boolean {
  for (const [index, one] of first.words.entries()) {
    const other = second.words[index];
    if (!other?.isLiteral || !one.isLiteral) break;
    if (index === 0 && programName(one.text) !== programName(other.text)) {
      return showsVariable(first) || showsVariable(second);
    }
    // After an option, any word may be its value, which a stricter pattern skips.
    if (/^[-+]/.test(one.text) || /^[-+]/.test(other.text)) break;
    if (index > 0 && one.text !== other.text) return false;
  }
  return true;
}

export function maySharePrograms(first: string, second: string): boolean {
  const { words, ...rest } = parseCommandPattern(first);
  return commandsMayOverlap({ ...rest, words: words.slice(0, 1) }, parseCommandPattern(second));
}

type HostPattern = ReturnType<typeof parseHostPattern>;

function holdsName(outer: HostPattern, inner: HostPattern): boolean {
  return outer.key === inner.key || (outer.key.startsWith(".") && inner.key.endsWith(outer.key));
}

/** `*` grants no local address, so it covers only names that can't be one. */
function hostCovers(outer: HostPattern, inner: HostPattern): boolean {
  const names = holdsName(outer, inner) || (outer.key === "" && !mayBeLocal(inner.key));
  return names && (outer.port === "*" || outer.port === inner.port);
}

function hostsMayOverlap(first: HostPattern, second: HostPattern): boolean {
  return first.key === "" || second.key === "" || holdsName(first, second) || holdsName(second, first);
}

export function mayBeLocal(hostPattern: string): boolean {
  const { key } = parseHostPattern(hostPattern.replace(/^\./, "*.") || "*");
  return /^\[|\d$|(?:localhost|local|internal|localdomain|arpa)$/.test(key) || /^[^.]+$/.test(key);
}
