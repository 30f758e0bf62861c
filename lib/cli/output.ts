/** Prints a result: as JSON under `--json`, else as the text for a person. */
export function printResult(asJson: boolean | undefined, result: unknown, text: string): void {
  console.log(asJson ? JSON.stringify(result) : text);
}
