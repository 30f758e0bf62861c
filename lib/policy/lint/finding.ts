import type { DocumentPath } from "@/lib/policy/rule-path";

export interface LintFinding {
  readonly code:
    | "never-matches"
    | "grants-past"
    | "whole-interpreter"
    | "sensitive-at-low"
    | "disagrees"
    | "missing-table";
  /** Neither blocks publishing. */
  readonly severity: "warning" | "info";
  readonly message: string;
  readonly remedy: string;
  readonly path: DocumentPath;
}

export type Findings = Generator<LintFinding>;

export function warning(code: LintFinding["code"], path: DocumentPath, message: string, remedy: string): LintFinding {
  return { code, severity: "warning", message, remedy, path };
}
