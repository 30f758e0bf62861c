import type { FieldError } from "@/lib/contracts/problem";

/** Prints a result: as JSON under `--json`, else as the text for a person. */
export function printResult(asJson: boolean | undefined, result: unknown, text: string): void {
  console.log(asJson ? JSON.stringify(result) : text);
}

/** `FILE:LINE:COLUMN: message`, which editors and CI logs turn into a link, then the remedy. */
export function formatProblem(file: string, problem: Omit<FieldError, "path">): string {
  const place = [file, problem.line, problem.column].filter((part) => part !== undefined).join(":");
  return `${place}: ${problem.message}${problem.remedy ? `\n  ${problem.remedy}` : ""}`;
}
