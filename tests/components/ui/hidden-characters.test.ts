import { expect, test } from "vitest";
import { revealHidden } from "@/components/ui/hidden-characters";

const shown = (text) =>
  revealHidden(text)
    .map((part) => (part.hidden ? `[${part.text}]` : part.text))
    .join("");

test.each([
  ["invoice\u202Efdp.exe", "invoice[U+202E]fdp.exe"],
  ["ad\u200B\u2066min", "ad[U+200B U+2066]min"],
  ["hi\u{E0041}", "hi[U+E0041]"],
  ["a\0b\u001B", "a[U+0000]b[U+001B]"],
  ["rm\u00A0x\u3164", "rm[U+00A0]x[U+3164]"],
  ["half \uD83D", "half [U+D83D]"],
  ["safe\rrm", "safe[U+000D]rm"],
])("%j is shown as %s", (text, expected) => expect(shown(text)).toBe(expected));

test.each(["plain\ttext\nhere", "Windows\r\nlines", "退款给客户。", "שלום", "e\u0301 😀", ""])(
  "%j is left alone",
  (text) => {
    expect(shown(text)).toBe(text);
  },
);
