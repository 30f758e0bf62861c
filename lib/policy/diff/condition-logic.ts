import type { Inquiry } from "@/lib/policy/inquiry";
import { own } from "@/lib/policy/json";
import type { Condition, Conditions } from "@/lib/policy/schema/conditions";
import { Check, describeCondition, needsOf } from "@/lib/policy/tools/conditions";

// Each answer here is yes only when that is certain.

export function describeConditions(conditions: Conditions = {}): string {
  return Object.entries(conditions)
    .map(([path, condition]) => describeCondition(path, condition))
    .join(", and ");
}

/** Whenever `first` holds, so does `second`. */
export function implies(first: Conditions = {}, second: Conditions = {}): boolean {
  return Object.entries(second).every(([path, condition]) => {
    const known = own(first, path);
    return known !== undefined && conditionImplies(known, condition);
  });
}

/** The two never hold together. Conditions that exclude themselves never hold. */
export function excludes(first: Conditions = {}, second: Conditions = {}): boolean {
  return Object.entries(second).some(([path, condition]) => {
    const other = own(first, path);
    return other !== undefined && conditionExcludes(other, condition);
  });
}

function holdsWhenAbsent({ present, if_absent }: Condition): boolean {
  return present === undefined ? if_absent === true : !present;
}

function choicesOf({ equals, one_of }: Condition) {
  return equals === undefined ? one_of : [equals];
}

/** The choices that pass those operators that need nothing but the value. */
function passing(choices: readonly unknown[], { glob, host, equals_context, ...operators }: Condition): unknown[] {
  const check = new Check(0, "", operators, "low", "");
  return choices.filter((choice) => {
    try {
      return check.holds(choice, undefined as unknown as Inquiry);
    } catch {
      return false;
    }
  });
}

function conditionImplies(first: Condition, second: Condition): boolean {
  if (holdsWhenAbsent(first) && !holdsWhenAbsent(second)) return false;
  if (first.present === false) return true;
  if (second.present === false) return false;
  for (const key of ["glob", "host"] as const) {
    const wider = second[key];
    if (wider && !first[key]?.every((pattern) => wider.includes(pattern))) return false;
  }
  if (second.equals_context !== undefined && second.equals_context !== first.equals_context) return false;
  const choices = choicesOf(first);
  if (choices) return passing(choices, second).length === choices.length;
  if (choicesOf(second)) return false;
  const { min = -Infinity, above = -Infinity, max = Infinity, below = Infinity } = first;
  return (
    (second.min === undefined || Math.max(min, above) >= second.min) &&
    (second.above === undefined || min > second.above || above >= second.above) &&
    (second.max === undefined || Math.min(max, below) <= second.max) &&
    (second.below === undefined || max < second.below || below <= second.below) &&
    (second.prefix === undefined || first.prefix?.startsWith(second.prefix) === true) &&
    (second.matches === undefined || first.matches === second.matches) &&
    (second.none_of === undefined || barsAll(first.none_of, second.none_of))
  );
}

/** A list of other types would refuse other values. */
function barsAll(longer: Condition["none_of"], shorter: NonNullable<Condition["none_of"]>): boolean {
  if (!longer || !shorter.every((value) => longer.includes(value))) return false;
  return needsOf({ none_of: longer }, "low") === needsOf({ none_of: shorter }, "low");
}

function conditionExcludes(first: Condition, second: Condition): boolean {
  if (holdsWhenAbsent(first) && holdsWhenAbsent(second)) return false;
  if (first.present === false || second.present === false) return true;
  const choices = choicesOf(first) ?? choicesOf(second);
  if (choices) return passing(passing(choices, first), second).length === 0;
  const [one, other] = [first.prefix ?? "", second.prefix ?? ""];
  if (!one.startsWith(other) && !other.startsWith(one)) return true;
  return [first, second].some(({ min = -Infinity, above = -Infinity }) =>
    [first, second].some(
      ({ max = Infinity, below = Infinity }) => min > max || min >= below || above >= Math.min(max, below),
    ),
  );
}
