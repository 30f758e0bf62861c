import { isObject } from "@/lib/policy/json";
import { Source } from "@/lib/policy/reading/source";
import { count, quote } from "@/lib/policy/refusal";
import { IMPORT_BOUNDS, ImportError } from "./notes";

export interface Field {
  /** In lower case, without dashes or underscores. */
  readonly key: string;
  readonly name: string;
  readonly line: number;
  /** All that follows the colon. */
  readonly raw: string;
  /** What YAML makes of it, or else `raw`. */
  readonly value: unknown;
}

export interface Markdown {
  readonly fields: Field[];
  readonly body: string;
}

const KEY = /^(\s*)["']?(\p{L}[\p{L}\p{N}_-]*)["']?\s*[:：](.*)$/u;

/** Each key is read by itself, so that a description which isn't valid YAML loses no tool list. */
export function readMarkdown(text: string): Markdown {
  const lead = /^(?:\s|<!--[\s\S]*?-->){0,1000}/.exec(text)?.[0] ?? "";
  const lines = text.slice(lead.length).split("\n");
  const firstLine = lead.split("\n").length;
  const indentedFence = `${lead.split("\n").at(-1)}---`;
  const isFence = (line: string) => /^\s{0,1}(?:-{3,}|\.{3})\s*$/.test(line) || line.trimEnd() === indentedFence;
  const opening = lines.slice(1).find((line) => KEY.test(line) || isFence(line));
  const [, indent] = KEY.exec(opening ?? "") ?? [];
  if (!/^-{3,}\s*$/.test(lines[0] ?? "") || indent === undefined) return { fields: [], body: text };
  const end = lines.findIndex((line, index) => index > 0 && isFence(line));
  if (end < 0) throw new ImportError("The front matter that opens here has no closing ---.", firstLine);
  if (end > IMPORT_BOUNDS.rules) {
    throw new ImportError(`The front matter has more than ${count(IMPORT_BOUNDS.rules)} lines.`, firstLine);
  }

  const chunks: { name: string; line: number; lines: string[] }[] = [];
  for (const [index, line] of lines.slice(1, end).entries()) {
    const [, space, name, rest = ""] = KEY.exec(line) ?? [];
    if (name && (space ?? "").length <= indent.length)
      chunks.push({ name, line: firstLine + index + 1, lines: [rest] });
    else chunks.at(-1)?.lines.push(line.replace(/^\s+/, (blank) => blank.replaceAll("\t", "  ").replace(/\s/g, " ")));
  }
  const fields = chunks.map(({ name, line, lines }) => {
    const raw = lines.join("\n").trim();
    const { value } = new Source(`value: ${lines.join("\n").replace(/^[^\S\n]+/, "")}`);
    return {
      key: name.toLowerCase().replace(/[-_]/g, ""),
      name,
      line,
      raw,
      value: isObject(value) ? value.value : raw,
    };
  });
  return {
    fields,
    body: lines
      .slice(end + 1)
      .join("\n")
      .replace(/^\s*\n/, ""),
  };
}

/** The entries of a tool list, written as a YAML list or as one text with commas or spaces. */
export function entriesOf({ name, value, raw, line }: Field): string[] {
  if (value === null) return [];
  const isWhole = (entry: unknown) => typeof entry === "string" && splitOutsideParentheses(entry, /,/) !== undefined;
  let entries: string[] | undefined;
  if (Array.isArray(value) && value.every(isWhole))
    entries = value.flatMap((entry) => splitOutsideParentheses(entry, /,/) ?? []);
  else {
    // YAML cuts an unquoted entry at a comma, a colon or a # inside its parentheses.
    const text = isWhole(value) ? String(value) : withoutComments(raw);
    entries = splitOutsideParentheses(
      text.replace(/(?<![^\S\n])[^\S\n]+\(/g, (gap, at) => (isOutside(text, at) ? "(" : gap)),
      /[\s,，、[\]"']/,
    );
  }
  if (entries === undefined)
    throw new ImportError(`A parenthesis in ${quote(name)} is not closed, or was never opened.`, line);
  return entries.filter((entry) => entry !== "-");
}

/** A `#` inside parentheses is part of a rule. */
function withoutComments(text: string): string {
  return text.replace(/\([^()\n]*\)|(?<!\S)#.*/g, (found) => (found[0] === "#" ? "" : found));
}

function isOutside(text: string, at: number): boolean {
  return text.lastIndexOf("(", at) <= text.lastIndexOf(")", at);
}

function splitOutsideParentheses(text: string, separator: RegExp): string[] | undefined {
  const entries = [""];
  let depth = 0;
  for (const character of text) {
    if (character === "(") depth++;
    if (character === ")" && --depth < 0) return undefined;
    if (depth === 0 && separator.test(character)) entries.push("");
    else entries[entries.length - 1] += character;
  }
  return depth === 0 ? entries.map((entry) => entry.trim()).filter(Boolean) : undefined;
}
