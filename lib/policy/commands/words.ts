import type { Assignment, HereDoc, ParsedScript, Word as ShellWord, WordPart } from "unbash";
import { expandBraces } from "@/lib/policy/wildcard";

export interface Word {
  /** Without its quotes. An expansion stays as it was written. */
  readonly text: string;
  /** Why the text isn't what the program will get. */
  readonly untold?: "expansion" | "glob";
  /** It starts with a `~` that the shell leaves alone. */
  readonly keepsTilde?: boolean;
  /** A filter's marker stands in it for a value. */
  readonly isRedacted?: boolean;
}

export type GlobExpander = (pattern: string) => readonly string[] | undefined;

export const UNTOLD_WORD: Word = { text: "…", untold: "expansion" };

export function plainWord(text: string): Word {
  return text.startsWith("~") ? { text, keepsTilde: true } : { text };
}

export function pathOf(word: Word): string {
  return word.keepsTilde ? `./${word.text}` : word.text;
}

const MAX_BRACE_CHARACTERS = 1024;
/**
 * To the shell, a filter's marker is a glob for one letter. In the place of an option's or a URL's value that can't
 * make another command. Elsewhere it can: `git pu[REDACTED:secret]h`.
 */
const REDACTED_VALUE = /(?<=[=:])\[REDACTED:\w+\](?=$|[@,])/g;

/** The words that the shell makes of one: several for braces and, given an expander, for a glob. */
export function readWords(word: ShellWord, expandGlob?: GlobExpander): Word[] {
  const keepsTilde = !word.text.startsWith("~");
  const told = (text: string) => (keepsTilde ? plainWord(text) : { text });
  const { parts } = word;
  if (parts === undefined) return [told(word.value)];
  const text = parts.map((part) => textOfPart(part, false));
  if (text.every((piece) => piece !== undefined)) return [told(text.join(""))];

  const isShort = word.text.length <= MAX_BRACE_CHARACTERS;
  if (isShort && /^[\w./,{}@%+=:-]+$/.test(word.text) && !/\{[^,{}]*\.\./.test(word.text)) {
    const alternatives = expandBraces(word.text)?.filter((alternative) => alternative !== "");
    // The shell repeats no word for nested braces, and keeps those with no comma; leave both to an approver.
    if (alternatives && !/\{[^}]*\{/.test(word.text)) return alternatives.map(plainWord);
  }
  const isGlob = parts.every((part, index) => text[index] !== undefined || isPlainGlob(part));
  if (!isGlob) return [{ text: word.value, untold: "expansion" }];
  const pattern = parts.map((part, index) => text[index]?.replace(/[\\*?[\]{}()!+@|]/g, "\\$&") ?? part.text).join("");
  const matches = word.value.startsWith("~") ? undefined : expandGlob?.(pattern);
  if (matches) return matches.length > 0 ? matches.map(plainWord) : [told(word.value)];
  const isRedacted = !/[*?[]/.test(word.text.replace(REDACTED_VALUE, ""));
  return [isRedacted ? { ...told(word.value), isRedacted } : { ...told(word.value), untold: "glob" }];
}

/** `NAME=value` as one word. The shell neither splits nor globs a value. */
export function readAssignment({ name, append, index, value, text }: Assignment): Word {
  if (index !== undefined || value.type === "ArrayValue") return { text, untold: "expansion" };
  const pieces = value.parts?.map((part) => (isPlainGlob(part) ? part.text : textOfPart(part, true))) ?? [value.value];
  const start = `${name}${append ? "+" : ""}=`;
  return pieces.includes(undefined)
    ? { text: start + value.value, untold: "expansion" }
    : { text: start + pieces.join("") };
}

function isPlainGlob(part: WordPart): boolean {
  return part.type === "Glob" && /^[\w*?[\]!^.-]+$|^\[REDACTED:\w+\]$/.test(part.text);
}

function textOfPart(part: WordPart, isQuoted: boolean): string | undefined {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted": {
      const pieces = part.parts.map((child) => textOfPart(child, true));
      return pieces.includes(undefined) ? undefined : pieces.join("");
    }
    case "CommandExpansion": {
      const text = quotedText(part.script);
      // Outside quotes the shell would go on to split it and expand its globs.
      return isQuoted || /^[^\s*?[(\\]+$/.test(text ?? "") ? text : undefined;
    }
    default:
      return undefined;
  }
}

/** The text of `$(cat <<'EOF' … )`, if the script is that and no more. */
export function quotedText(script: ParsedScript | undefined): string | undefined {
  const [statement, another] = script?.commands ?? [];
  if (statement === undefined || another || statement.background || script?.errors?.length) return undefined;
  const { command } = statement;
  if (command.type !== "Command" || command.name?.text !== "cat" || command.prefix.length > 0) return undefined;
  const [input, more] = command.suffix;
  if (input?.type !== "HereDoc" || more || input.descriptor || !input.closing || !input.delimiter?.quoted)
    return undefined;
  const text = hereText(input);
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}

export function hereText({ operator, body }: HereDoc): string {
  return operator === "<<-" ? body.text.replace(/^\t+/gm, "") : body.text;
}
