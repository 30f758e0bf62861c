import { isStricter } from "@/lib/policy/decision";
import { describeConditions, excludes, implies } from "@/lib/policy/diff/condition-logic";
import { isUnconditional, type PlacedRule, rulesOf, whenClause } from "@/lib/policy/diff/rules";
import { isObject, own } from "@/lib/policy/json";
import type { Conditions } from "@/lib/policy/schema/conditions";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import type { ToolDocument } from "@/lib/policy/schema/tools";
import { type Findings, warning } from "./finding";
import { tablesUsedBy } from "./missing-tables";

/** Rules are compared in pairs, so only this many of a tool's are compared against. */
const COMPARED_RULES = 200;

export function* ruleFindings(name: string, tool: ToolDocument, document: PolicyDocument): Findings {
  const rules = rulesOf(name, tool);
  const others = rules.slice(0, COMPARED_RULES);
  const declared = declaredBounds(tool);
  if (excludes(tool.require, tool.require) || excludes(declared, tool.require)) {
    const message = `No call of ${name} can meet its requirements: ${describeConditions(tool.require)}.`;
    yield warning("never-matches", ["tools", name, "require"], message, "Correct the conditions.");
    return;
  }
  for (const rule of rules) {
    const subject = `The ${rule.tier} rule of ${name}${whenClause(rule)}`;
    const never = (why: string, remedy: string) => warning("never-matches", rule.path, `${subject} ${why}.`, remedy);
    const stricter = others.find((other) => isStricter(other.tier, rule.tier) && implies(rule.when, other.when));
    if (excludes(rule.when, rule.when)) yield never("can never match", "Correct its conditions.");
    else if (excludes(tool.require, rule.when))
      yield never("can never match, as require rules those calls out", "Remove the rule, or loosen require.");
    else if (excludes(declared, rule.when))
      yield never("can never match, as the input schema rules those values out", "Use a value that the schema admits.");
    else if (stricter) {
      const remedy =
        "The strictest rule wins, whatever the order: give the stricter one a condition that leaves these calls out.";
      yield never(`never decides, as the ${stricter.tier} rule${whenClause(stricter)} matches too`, remedy);
    } else yield* grantsPast(name, rule, others, tool.require);
  }
  const free = rules.every(({ tier }) => tier === "low" || tier === "deny") && rules.find(isUnconditional);
  if (tool.sensitive && free && free.tier === "low" && !isGatedByTable(name, tool, document)) {
    const message = `${name} is marked sensitive, yet runs with no approval.`;
    yield warning(
      "sensitive-at-low",
      free.path,
      message,
      "Raise it to medium, or keep low for harmless arguments only.",
    );
  }
}

/** Its calls must also pass a table in which nothing runs freely. */
function isGatedByTable(name: string, { kinds }: ToolDocument, document: PolicyDocument): boolean {
  return tablesUsedBy(name, kinds).some(({ table }) => table !== "tables" && !document[table]?.low?.length);
}

/** A stricter rule's condition usually picks calls to escalate; a looser rule's, or one on the caller, is a limit. */
function* grantsPast(name: string, rule: PlacedRule, others: PlacedRule[], required: Conditions | undefined): Findings {
  const onlyEscalates = others.some((other) => isStricter(rule.tier, other.tier) && implies(rule.when, other.when));
  if (rule.tier === "deny" || onlyEscalates) return;
  for (const other of others) {
    if (other.tier === "deny" || (implies(other.when, rule.when) && isStricter(rule.tier, other.tier))) continue;
    const [argument, condition] =
      Object.entries(other.when).find(
        ([argument, condition]) =>
          !own(rule.when, argument) &&
          !implies(required, { [argument]: condition }) &&
          (condition.equals_context !== undefined || !isStricter(other.tier, rule.tier)),
      ) ?? [];
    if (!argument || !condition) continue;
    const limit = describeConditions({ [argument]: condition });
    yield warning(
      "grants-past",
      rule.path,
      `The ${rule.tier} rule of ${name}${whenClause(rule)} grants calls whatever ${argument} is, though another rule wants that ${limit}.`,
      "Every rule but a deny also grants. If that must always hold, move it to require.",
    );
    return;
  }
}

/** What the input schema says of its top-level arguments, as conditions. */
function declaredBounds({ input }: ToolDocument): Conditions {
  const numberIn = (value: unknown) => (typeof value === "number" ? value : undefined);
  return Object.fromEntries(
    Object.entries(isObject(input?.properties) ? input.properties : {}).flatMap(([argument, schema]) => {
      if (!isObject(schema)) return [];
      const one_of = Array.isArray(schema.enum) && !schema.enum.some(Array.isArray) ? schema.enum : undefined;
      return [[argument, { one_of, min: numberIn(schema.minimum), max: numberIn(schema.maximum), if_absent: true }]];
    }),
  );
}
