import { configure } from "safe-stable-stringify";

const stringify = configure({ deterministic: false });

/** Any value as text for the log. It never throws: describing a result must not fail the call. */
export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  try {
    return stringify(value) ?? "";
  } catch {
    return "[unreadable]";
  }
}

/** A line that a POSIX shell reads as exactly these words. */
export function shellLine(words: string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}
