import type { Notice } from "./notify";

/** A notice as it is kept and sent: on one line, of bounded length, with its key hashed. */
export interface Message extends Omit<Notice, "kind"> {
  kind: Notice["kind"] | "test";
}

/** One attempt's worth of a message. */
export interface Letter extends Message {
  id: string;
  link: string;
  createdAt: Date;
}

/** Drops what could break a line or a header, hide text or turn it around. */
export function oneLine(text: string, maxLength: number): string {
  const line = text
    .slice(0, 4 * maxLength)
    .replace(/\p{Cf}/gu, "")
    .replace(/[\p{Cc}\s]+/gu, " ")
    .trim();
  const characters = [...line.toWellFormed()];
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join("")}…` : characters.join("");
}

const LOOKALIKES: Record<string, string> = {
  "<": "‹",
  ">": "›",
  "[": "［",
  "]": "］",
  "@": "＠",
  "*": "∗",
  "~": "∼",
  "`": "ˋ",
  ".": "․",
  "。": "。 ",
  "//": "∕∕",
};

/**
 * Text in which no chat or mail program finds a mention, a link or markup. Each escapes differently, and all turn a
 * bare `example.com` into a link, so the characters that matter give way to ones that only look like them.
 */
export function inert(text: string): string {
  return text.replace(/[<>[\]@*~`]|\/\/|\.(?=\p{L}|\d+\.\d)|。(?=[a-z])/giu, (found) => LOOKALIKES[found] ?? "");
}
