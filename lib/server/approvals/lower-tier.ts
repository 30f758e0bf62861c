import type { RuleFatigue } from "@/lib/contracts/approval-fatigue";
import { canonicalJson } from "@/lib/ledger/canonical";
import type { PolicyDocument } from "@/lib/policy";
import { type DocumentPath, pathOfRule } from "@/lib/policy/rule-path";

const TABLES = ["read", "write", "commands", "hosts", "tables"];

type Rule = Pick<RuleFatigue, "rule" | "tool" | "tier">;

const pathOf = (document: PolicyDocument, { rule, tool }: Rule) =>
  rule === null ? undefined : pathOfRule(document, rule, tool);
const valueAt = (document: PolicyDocument, path: DocumentPath) =>
  path.reduce<unknown>((node, key) => Object(node)[key], document);

export const ruleText = (document: PolicyDocument, rule: Rule) =>
  canonicalJson(valueAt(document, pathOf(document, rule) ?? []));

/** The edits that take one rule down a tier. None for a rule from outside the policy, or one that catches all the rest. */
export function lowerTier(document: PolicyDocument, rule: Rule) {
  const { tier } = rule;
  const path = pathOf(document, rule) as (string | number)[] | undefined;
  if (!path) return undefined;
  const lower = tier === "high" ? "medium" : "low";
  const [section = "", level] = path;

  let edits: NonNullable<RuleFatigue["suggestion"]>["edits"] | undefined;
  if (section === "tools") {
    const place = path.at(-1) === "tier" ? path : [...path, "tier"];
    if (valueAt(document, place) === tier) edits = [{ op: "set", path: place, value: lower }];
  } else if (TABLES.includes(String(section)) && level === tier && path.length === 3) {
    edits = [
      { op: "remove", path },
      { op: "append", path: [section, lower], value: valueAt(document, path) },
    ];
  }
  return edits && ({ tier: lower, edits } as const);
}
