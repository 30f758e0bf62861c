import { wildcard } from "@/lib/policy/wildcard";
import { type CommandPattern, isOption, type PatternWord, programName } from "./pattern";

const CLIMBS = /(?:^|[\\/])\.\.(?:$|[\\/])/;

/** Word by word. `./scripts/*` doesn't grant `./scripts/../../bin/rm`. */
export function matchesExactly(pattern: CommandPattern, words: readonly string[]): boolean {
  if (pattern.isOpen ? words.length < pattern.words.length : words.length !== pattern.words.length) return false;
  return pattern.words.every((expected, index) => {
    const word = words[index] as string;
    return expected.matches(word) && (expected.isLiteral || expected.text === "*" || !CLIMBS.test(word));
  });
}

/** By the program's base name, and past options and their values. */
export function matchesPastOptions(pattern: CommandPattern, words: readonly string[]): boolean {
  return namesProgram(pattern, words) && followsInOrder(pattern.words.slice(1), pattern.isOpen, words);
}

/**
 * As `matchesPastOptions`, but the pattern's options may stand anywhere, apart or bundled: `git push -f *` catches
 * `git push origin -uf`. This is too loose to grant by, so it only ever raises a tier.
 */
export function matchesInAnyOrder(pattern: CommandPattern, words: readonly string[]): boolean {
  if (!namesProgram(pattern, words)) return false;
  const ordered: PatternWord[] = [];
  let isOpen = pattern.isOpen;
  for (const [index, expected] of pattern.words.entries()) {
    if (index === 0) continue;
    if (!expected.isLiteral && expected.text === "*") isOpen = true;
    else if (isOption(expected.text)) {
      if (!hasOption(expected, words)) return false;
    } else if (!isOption(pattern.words[index - 1]?.text ?? "")) ordered.push(expected);
    else if (!words.some((word) => expected.matches(word) || expected.matches(optionValue(word)))) return false;
  }
  return followsInOrder(ordered, isOpen, words);
}

/** The words, with each shortened option that may be one of the pattern's written out. Undefined if there is none. */
export function writtenOut(pattern: CommandPattern, words: readonly string[]): string[] | undefined {
  const inFull = (word: string) => {
    if (word.length < 3 || !word.startsWith("--")) return undefined;
    const [name = ""] = word.split("=", 1);
    const option = pattern.words.find(({ text }) => text.startsWith(name))?.text.split("=", 1)[0];
    return option === undefined || option === name ? undefined : option + word.slice(name.length);
  };
  return words.some(inFull) ? words.map((word) => inFull(word) ?? word) : undefined;
}

/** The value in `--name=value` or `-nvalue`. */
export function optionValue(word: string): string {
  if (!isOption(word)) return word;
  return word.startsWith("--") ? word.slice(word.indexOf("=") + 1) : word.slice(2);
}

function namesProgram({ words: [expected] }: CommandPattern, [program]: readonly string[]): boolean {
  if (expected === undefined) return true;
  if (program === undefined) return false;
  if (expected.matches(program)) return true;
  if (expected.isLiteral) return programName(expected.text) === programName(program);
  // The base name of `./scripts/*` would be every program.
  if (expected.text.includes("/")) return wildcard(`*/${expected.text.replace(/^\.?\//, "")}`)(`/${program}`);
  return expected.matches(programName(program));
}

function hasOption(expected: PatternWord, words: readonly string[]): boolean {
  const [name = "", value] = expected.text.split("=");
  const isGiven = (word: string, index: number) =>
    expected.matches(word) ||
    expected.matches(word.split("=", 1)[0] ?? "") ||
    (word === name && words[index + 1] === value);
  if (words.some(isGiven)) return true;
  // find's options are whole words after one dash.
  if (!/^-[A-Za-z]{1,3}$/.test(expected.text) || programName(words[0] ?? "") === "find") return false;
  const bundled = words.map((word) => /^-[A-Za-z]+/.exec(word)?.[0] ?? "").join("");
  return [...expected.text].every((letter) => bundled.includes(letter));
}

/** Whether an option takes a value is unknown, so both readings are followed at once. */
function followsInOrder(expected: readonly PatternWord[], isOpen: boolean, words: readonly string[]): boolean {
  let reached = new Set([0]);
  for (let index = 1; index < words.length && reached.size > 0; index++) {
    if (isOpen && reached.has(expected.length)) return true;
    const [word, before] = [words[index] as string, words[index - 1] as string];
    const mayBeSkipped = isOption(word) || (index > 1 && isOption(before) && !before.includes("="));
    const next = new Set(mayBeSkipped ? reached : []);
    for (const position of reached) if (expected[position]?.matches(word)) next.add(position + 1);
    reached = next;
  }
  return reached.has(expected.length);
}
