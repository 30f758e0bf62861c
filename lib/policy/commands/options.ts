import { plainWord, type Word } from "./words";

/** Option names, separated by spaces, under what their value is. */
export type OptionRoles<Role extends string> = Partial<Record<Role | "flag" | "attached", string>>;

export interface Option<Role extends string> {
  readonly name: string;
  /** `flag` takes no value, and `attached` takes one only within its own word. */
  readonly role: Role | "flag" | "attached";
  readonly value: Word | undefined;
  /** It follows an operand, so to awk and to BSD's programs it is an operand too. */
  readonly isLate: boolean;
  /** It follows what we take for a flag, but may be that one's value. */
  readonly followsFlag: boolean;
}

export interface Arguments<Role extends string> {
  readonly options: Option<Role>[];
  readonly operands: Word[];
  /** The operands that may instead be the value of an option that we don't know. */
  readonly unsure: Word[];
  /** A shortened option, or the word after one that we don't know, was read one way; the program may know better. */
  readonly guessed: boolean;
}

/** Long options that take no value. Any other might swallow the word after it, such as an exclusion. */
export const PLAIN_FLAG =
  /^--(?:recursive|dereference-recursive|line-number|column|count(?:-matches)?|files(?:-with-matches|-without-match)?|(?:ignore|smart)-case|case-sensitive|(?:word|line|extended|perl|basic)-regexp|fixed-strings|invert-match|only-matching|with-filename|heading|hidden|follow|unrestricted|multiline(?:-dotall)?|pcre2|json|vimgrep|null|quiet|text|trim|stats|colou?r|no-[\w-]+)$/;

const OPTION_OR_OUTSIDE = /^(?:[-/]\S|~|\S*\.\.\/)/;
/** jq's options that take a variable's name before their value. */
const TAKES_NAME = /^--(?:arg|argjson|rawfile|slurpfile)$/;

const namesByRoles = new WeakMap<object, Map<string, string>>();

function rolesByName<Role extends string>(roles: OptionRoles<Role>) {
  let byName = namesByRoles.get(roles);
  if (byName === undefined) {
    const lists = Object.entries(roles) as [string, string][];
    byName = new Map(
      lists.flatMap(([role, names]) => (names.match(/\S+/g) ?? []).map((name) => [name, role] as const)),
    );
    namesByRoles.set(roles, byName);
  }
  return byName as Map<string, Option<Role>["role"]>;
}

/** Reads words as getopt does. An option that isn't listed is taken for a flag. */
export function readArguments<Role extends string>(
  words: readonly Word[],
  roles: OptionRoles<Role>,
  stopsAtOperand: boolean,
): Arguments<Role> {
  const byName = rolesByName(roles);
  const options: Option<Role>[] = [];
  let operands: Word[] = [];
  const unsure: Word[] = [];
  let guessed = false;
  let mayBeValue = -1;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Word;
    const { text } = word;
    const rest = (from: number): Word =>
      word.untold ? { ...word, text: text.slice(from) } : plainWord(text.slice(from));
    const isLate = operands.length > 0;
    const followsFlag = words[index - 1]?.text[0] === "-" && options.at(-1)?.role === "flag";
    const add = (name: string, role: Option<Role>["role"], value?: Word) =>
      options.push({ name, role, value, isLate, followsFlag });
    const isUnsure = index === mayBeValue;
    /** If this option is itself a value, the word after it is an option or a file after all. */
    const nextWord = (role: string) => {
      guessed ||= isUnsure && role === "text" && OPTION_OR_OUTSIDE.test(words[index + 1]?.text ?? "");
      return words[++index];
    };
    if (isUnsure && text === "--") guessed ||= words.slice(index + 1).some((later) => later.text.startsWith("-"));
    if (isUnsure && !/^-./s.test(text)) unsure.push(word);
    if (text === "--" || (stopsAtOperand && !/^-./s.test(text))) {
      operands = operands.concat(words.slice(text === "--" ? index + 1 : index));
      break;
    }
    if (!/^-./s.test(text)) operands.push(word);
    else if (text.startsWith("--")) {
      const written = text.split("=", 1)[0] as string;
      const name = byName.has(written)
        ? written
        : ([...byName.keys()].find((known) => known.startsWith(written)) ?? written);
      guessed ||= name !== written;
      const role = byName.get(name) ?? "flag";
      const takesNext = role !== "flag" && role !== "attached";
      if (text === written && !byName.has(name) && !PLAIN_FLAG.test(name)) mayBeValue = index + 1;
      if (takesNext && TAKES_NAME.test(text)) index++;
      add(name, role, text === written ? (takesNext ? nextWord(role) : undefined) : rest(written.length + 1));
    } else {
      for (let at = 1; at < text.length; at++) {
        const name = `-${text[at]}`;
        const role = byName.get(name) ?? "flag";
        const isLast = at === text.length - 1;
        if (role === "flag" || (role === "attached" && isLast)) add(name, role);
        else {
          add(name, role, isLast ? nextWord(role) : rest(at + 1));
          break;
        }
      }
    }
  }
  return { options, operands, unsure, guessed };
}

export function hasOption(given: Arguments<string>, names: string | undefined): boolean {
  const wanted = names?.split(" ");
  return wanted !== undefined && given.options.some(({ name }) => wanted.includes(name));
}
