import { isStricter, type Tier } from "@/lib/policy/decision";
import { sameValue } from "@/lib/policy/editing/rewrite";
import { VERDICT_WORDS } from "@/lib/policy/inquiry";
import { isObject, own } from "@/lib/policy/json";
import type { DocumentPath } from "@/lib/policy/rule-path";
import type { Condition, Conditions } from "@/lib/policy/schema/conditions";
import type { RuleDocument, ToolDocument } from "@/lib/policy/schema/tools";
import { describeCondition, needsOf } from "@/lib/policy/tools/conditions";
import { type Changes, directionOf, keysOf } from "./change";
import { describeConditions, excludes, implies } from "./condition-logic";
import { WAS } from "./tables";

export interface PlacedRule extends RuleDocument {
  readonly when: Conditions;
  readonly path: DocumentPath;
}

export function rulesOf(name: string, { tier, rules = [] }: ToolDocument): PlacedRule[] {
  if (tier) return [{ tier, when: {}, path: ["tools", name, "tier"] }];
  return rules.map((rule, index) => ({ ...rule, when: rule.when ?? {}, path: ["tools", name, "rules", index] }));
}

export function isUnconditional({ when }: PlacedRule): boolean {
  return Object.keys(when).length === 0;
}

export function whenClause(rule: PlacedRule): string {
  return isUnconditional(rule) ? "" : ` when ${describeConditions(rule.when)}`;
}

export function* requireChanges(name: string, before: Conditions | undefined, after: Conditions | undefined): Changes {
  for (const argument of keysOf(before, after)) {
    const [old, current] = [own(before, argument), own(after, argument)];
    if (sameValue(old, current)) continue;
    const [was, is] = [old && { [argument]: old }, current && { [argument]: current }];
    const text = current
      ? `${name} requires that ${describeCondition(argument, current)}${old ? `; before, that ${describeConditions(was)}` : ""}.`
      : `${name} no longer requires that ${describeConditions(was)}.`;
    const direction = directionOf(!implies(is, was), !implies(was, is));
    yield { direction, text, path: ["tools", name, "require", argument] };
  }
}

export function* ruleChanges(name: string, before: ToolDocument, after: ToolDocument): Changes {
  if (before.tier === after.tier && sameValue(before.rules, after.rules)) return;
  const [old, current] = [rulesOf(name, before), rulesOf(name, after)];
  const lost = new Set(lacking(old, current));
  const gained = lacking(current, old);
  const raises = (rule: PlacedRule, among: PlacedRule[]) =>
    among.some((other) => isStricter(rule.tier, other.tier) && !excludes(rule.when, other.when));
  const grantsAnew = (rule: PlacedRule, among: PlacedRule[]) =>
    rule.tier !== "deny" && !among.some((other) => sameReach(rule, other) && implies(rule.when, other.when));
  const isStillChecked = checksOf(after, current);
  const droppedCheck = (rule: PlacedRule) =>
    current.some(({ tier }) => tier !== "deny") &&
    !Object.entries(rule.when).every(([argument, condition]) => isStillChecked(argument, condition, rule));

  const formerOf = new Map<PlacedRule, PlacedRule>();
  for (const isSame of LIKENESSES) {
    for (const rule of gained) {
      const former = formerOf.has(rule) ? undefined : [...lost].find((other) => isSame(rule, other));
      if (former && lost.delete(former)) formerOf.set(rule, former);
    }
  }

  for (const rule of gained) {
    const former = formerOf.get(rule);
    const calling = `Calling ${name} ${VERDICT_WORDS[rule.tier]}${whenClause(rule)}`;
    if (former === undefined) {
      const direction = directionOf(grantsAnew(rule, old), rule.tier === "deny" || raises(rule, old));
      yield { direction, text: `${calling}.`, path: rule.path };
      continue;
    }
    const shrinks = !sameReach(former, rule) || !implies(former.when, rule.when);
    const grows = !implies(rule.when, former.when);
    const loosens =
      isStricter(former.tier, rule.tier) ||
      grantsAnew(rule, old) ||
      (shrinks && raises(former, current)) ||
      droppedCheck(former);
    const tightens =
      isStricter(rule.tier, former.tier) || (shrinks && grantsAnew(former, current)) || (grows && raises(rule, old));
    const text = `${calling}; it ${WAS[former.tier]}${sameValue(former.when, rule.when) ? "" : whenClause(former) || " whatever its arguments"}.`;
    yield { direction: directionOf(loosens, tightens), text, path: rule.path };
  }
  for (const rule of lost) {
    const direction = directionOf(raises(rule, current) || droppedCheck(rule), grantsAnew(rule, current));
    yield {
      direction,
      text: `The rule is gone by which ${name} ${WAS[rule.tier]}${whenClause(rule)}.`,
      path: rule.path,
    };
  }
}

/** From the surest sign that one rule became another to the weakest. */
const LIKENESSES: ((first: PlacedRule, second: PlacedRule) => boolean)[] = [
  (first, second) => sameValue(first.when, second.when),
  (first, second) => first.id !== undefined && first.id === second.id,
  (first, second) => first.tier === second.tier,
];

function lacking(rules: PlacedRule[], among: PlacedRule[]): PlacedRule[] {
  const keyOf = ({ tier, when }: PlacedRule) => JSON.stringify([tier, when]);
  const kept = new Set(among.map(keyOf));
  return rules.filter(
    (rule) =>
      !kept.has(keyOf(rule)) && !among.some((other) => other.tier === rule.tier && sameValue(other.when, rule.when)),
  );
}

/** A deny's globs and hosts match more spellings, folders and ports than a grant's. */
function sameReach(inner: PlacedRule, outer: PlacedRule): boolean {
  const hasPatterns = Object.values(outer.when).some(({ glob, host }) => glob ?? host);
  return !hasPatterns || inner.tier !== "deny" || outer.tier === "deny";
}

/** A condition that can't be evaluated denies the call, so taking one away can let an ill-typed call through. */
function checksOf(tool: ToolDocument, rules: PlacedRule[]) {
  const keyOf = (argument: string, condition: Condition, tier: Tier) => `${argument} ${needsOf(condition, tier)}`;
  const remaining = new Set(
    [...rules, { tier: "low" as const, when: tool.require ?? {} }].flatMap(({ tier, when }) =>
      Object.entries(when).map(([argument, condition]) => keyOf(argument, condition, tier)),
    ),
  );
  return (argument: string, condition: Condition, { tier }: PlacedRule) => {
    if (remaining.has(keyOf(argument, condition, tier))) return true;
    if (condition.glob || condition.host || condition.equals_context) return false;
    const properties = tool.input?.properties;
    const declared = isObject(properties) ? own(properties, argument) : undefined;
    // A valid policy's conditions agree with the declared type, and the input is checked first.
    return isObject(declared) && ["string", "number", "integer", "boolean"].includes(declared.type as string);
  };
}
