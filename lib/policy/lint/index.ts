import type { PolicyDocument } from "@/lib/policy/schema/document";
import type { LintFinding } from "./finding";
import { guidanceFindings } from "./guidance";
import { ruleFindings } from "./rules";
import { tableFindings } from "./tables";
import { type Use, unusedFindings } from "./unused";

export type { LintFinding, Use };

/** What is valid but probably not meant. Give `usage` only for an agent that has been live for all of the 30 days. */
export function lintPolicy(
  document: PolicyDocument,
  { usage }: { usage?: readonly Use[] | undefined } = {},
): LintFinding[] {
  return [
    ...Object.entries(document.tools ?? {}).flatMap(([name, tool]) => [...ruleFindings(name, tool)]),
    ...tableFindings(document),
    ...guidanceFindings(document),
    ...(usage ? unusedFindings(document, usage) : []),
  ];
}
