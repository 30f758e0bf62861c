import type { PolicyDocument } from "@/lib/policy/schema/document";
import type { LintFinding } from "./finding";
import { guidanceFindings } from "./guidance";
import { missingTableFindings } from "./missing-tables";
import { ruleFindings } from "./rules";
import { tableFindings } from "./tables";

export type { LintFinding };

/** What is valid but probably not meant. */
export function lintPolicy(document: PolicyDocument): LintFinding[] {
  return [
    ...Object.entries(document.tools ?? {}).flatMap(([name, tool]) => [...ruleFindings(name, tool, document)]),
    ...tableFindings(document),
    ...missingTableFindings(document),
    ...guidanceFindings(document),
  ];
}
