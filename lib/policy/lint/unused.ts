import { rulesOf, whenClause } from "@/lib/policy/diff/rules";
import { appendTo } from "@/lib/policy/entry";
import { formatPath } from "@/lib/policy/rule-path";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import type { Findings } from "./finding";

/** A tool that was called in the last 30 days, and the rule that decided. */
export interface Use {
  readonly tool: string;
  readonly rule?: string | null | undefined;
}

/** A decision names one rule, so a table's patterns may have matched unnamed, and are not judged here. */
export function* unusedFindings(document: PolicyDocument, usage: readonly Use[]): Findings {
  const deciders = new Map<string, string[]>();
  for (const { tool, rule } of usage) appendTo(deciders, tool, rule ?? "");
  const unused = { code: "unused", severity: "info", remedy: "Remove it, if the agent no longer needs it." } as const;
  for (const [name, tool] of Object.entries(document.tools ?? {})) {
    const grants = rulesOf(name, tool).filter(({ tier }) => tier !== "deny");
    const used = deciders.get(name);
    if (grants.length === 0) continue;
    if (!used) yield { ...unused, message: `${name} was not called in the last 30 days.`, path: ["tools", name] };
    // A call that a table decided may have matched any of the rules.
    if (
      !used ||
      grants.length === 1 ||
      used.some((rule) => /^(?:read|write|commands|hosts|tables|guardrails)\.|^$/.test(rule))
    )
      continue;
    for (const rule of grants.filter(({ id, path }) => !used.includes(id ?? formatPath(path)))) {
      const message = `The ${rule.tier} rule of ${name}${whenClause(rule)} decided no call in the last 30 days.`;
      yield { ...unused, message, path: rule.path };
    }
  }
}
