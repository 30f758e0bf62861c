/** Prints a result: as JSON under `--json`, else as the text for a person. */
export function printResult(asJson: boolean | undefined, result: unknown, text: string): void {
  console.log(asJson ? JSON.stringify(result) : text);
}

/** One line of somebody else's text, which must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
