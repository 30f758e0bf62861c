import { Refusal } from "@/lib/policy/refusal";
import { type Matcher, wildcard } from "@/lib/policy/wildcard";

export interface PatternWord {
  readonly text: string;
  readonly isLiteral: boolean;
  readonly matches: Matcher;
}

export interface CommandPattern {
  /** The `NAME=value` words before the program. */
  readonly variables: readonly PatternWord[];
  readonly words: readonly PatternWord[];
  /** It ended in `*`: any further words, or none. */
  readonly isOpen: boolean;
}

export const ASSIGNMENT = /^[A-Za-z_]\w*\+?=/;

const QUOTED = /\\(.)|'([^']*)'|"([^"]*)"/gs;
const WORD = /(?:[^\s'"\\]|\\.|'[^']*'|"[^"]*")+/gs;
const MAX_CHARACTERS = 2000;

export function parseCommandPattern(text: string): CommandPattern {
  if (text.length > MAX_CHARACTERS) throw new Refusal(`It is longer than ${MAX_CHARACTERS} characters.`);
  const bare = text.replace(QUOTED, "");
  if (/['"\\]/.test(bare)) throw new Refusal("Close its quote.");
  if (/[|&;<>`]|\$\(/.test(bare)) {
    throw new Refusal("Each simple command is judged by itself: write one pattern for each, with no |, &&, ; or >.");
  }
  const written: string[] = text.match(WORD) ?? [];
  if (written.length === 0) throw new Refusal("Write a command, such as git log *.");
  if (written.includes("**")) throw new Refusal("Use a single * for any further words.");
  const isOpen = written.at(-1) === "*";
  const all = (isOpen ? written.slice(0, -1) : written).map(patternWord);
  const program = all.findIndex((word) => !ASSIGNMENT.test(word.text));
  const split = program < 0 ? all.length : program;
  return { variables: all.slice(0, split), words: all.slice(split), isOpen };
}

function patternWord(written: string): PatternWord {
  const text = written.replace(QUOTED, "$1$2$3");
  const isLiteral = !text.includes("*") || (text === "*" && written !== "*");
  return { text, isLiteral, matches: isLiteral ? (word) => word === text : wildcard(text) };
}

/** `/usr/bin/Git.exe` is `git`: many disks ignore letter case. */
export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1).toLowerCase();
  return name.includes(".") ? name.replace(/\.(?:exe|cmd|bat|com)$/, "") : name;
}

export function isOption(word: string): boolean {
  return word.length > 1 && (word[0] === "-" || word[0] === "+");
}
