import type { Tier } from "@/lib/policy/decision";
import { listingOf } from "@/lib/policy/entry";
import { parseUrl } from "@/lib/policy/hosts/address";
import { HostTable } from "@/lib/policy/hosts/table";
import type { Inquiry } from "@/lib/policy/inquiry";
import { own } from "@/lib/policy/json";
import { PathTable } from "@/lib/policy/paths/table";
import { quote, Refusal } from "@/lib/policy/refusal";
import type { Condition } from "@/lib/policy/schema/conditions";
import { linearPattern } from "./linear-pattern";

type Test = (value: unknown, inquiry: Inquiry, check: Check) => boolean;

function typeOf(value: unknown): string {
  return value === null ? "null" : typeof value;
}

/** One condition on one argument. The commonest operators are plain fields, which keeps a large policy compact. */
export class Check {
  private readonly ifAbsent: boolean | undefined;
  private readonly ifPresent: boolean;
  private readonly min: number | undefined;
  private readonly max: number | undefined;
  private readonly above: number | undefined;
  private readonly below: number | undefined;
  private readonly contextKey: string | undefined;
  private readonly tests: readonly Test[] | undefined;

  constructor(
    /** Where the argument is in a row. */
    readonly slot: number,
    private readonly path: string,
    condition: Condition,
    tier: Tier,
    private readonly rule: string,
  ) {
    const { present } = condition;
    this.ifAbsent = present === undefined ? condition.if_absent : !present;
    this.ifPresent = present !== false;
    this.min = condition.min;
    this.max = condition.max;
    this.above = condition.above;
    this.below = condition.below;
    this.contextKey = condition.equals_context;
    const tests = testsOf(condition, tier, rule);
    this.tests = tests.length > 0 ? tests : undefined;
  }

  /** Throws a Refusal when it can't be evaluated. No operator is skipped, as any may be the one that can't. */
  holds(value: unknown, inquiry: Inquiry): boolean {
    if (value === undefined) return this.ifAbsent ?? this.refuse("the argument is missing");
    let result = this.ifPresent;
    if ((this.min ?? this.max ?? this.above ?? this.below) !== undefined) {
      if (typeof value !== "number") this.refuse(`it must be a number, not ${typeOf(value)}`);
      const { min = -Infinity, max = Infinity, above = -Infinity, below = Infinity } = this;
      if (value < min || value > max || value <= above || value >= below) result = false;
    }
    if (this.contextKey !== undefined) {
      const expected = own(inquiry.context, this.contextKey);
      if (expected === undefined || expected === null) this.refuse(`the call's context has no ${this.contextKey}`);
      if (typeof expected !== typeof value || typeof value === "object") {
        this.refuse(`it is of type ${typeOf(value)}, and context.${this.contextKey} of type ${typeOf(expected)}`);
      }
      if (value !== expected) result = false;
    }
    if (this.tests) for (const test of this.tests) if (!test(value, inquiry, this)) result = false;
    return result;
  }

  refuse(why: string): never {
    throw new Refusal(`The condition on ${quote(this.path)} can't be evaluated: ${why}.`, this.rule);
  }
}

/** Conditions on one argument with the same needs fail to evaluate on the same values. */
export function needsOf({ glob, equals_context, ...operators }: Condition, tier: Tier): string {
  const sorts = Object.entries(operators).map(([operator, operand]) => [
    operator,
    ...new Set([operand].flat().map(typeOf)),
  ]);
  return JSON.stringify([sorts, equals_context, glob && [glob, tier]]);
}

function testsOf(
  { equals, one_of, none_of, prefix, matches, glob, host }: Condition,
  tier: Tier,
  rule: string,
): Test[] {
  const tests: Test[] = [];
  if (equals !== undefined) tests.push(membership([equals], true));
  if (one_of) tests.push(membership(one_of, true));
  if (none_of) tests.push(membership(none_of, false));
  if (prefix !== undefined) tests.push(onText((text) => text.startsWith(prefix)));
  if (matches !== undefined) tests.push(onText(linearPattern(matches)));
  if (glob) tests.push(pathTest(new PathTable(listingOf({ [tier]: glob }, rule, false)), tier));
  if (host) {
    const table = new HostTable(listingOf({ [tier]: host }, rule, false));
    tests.push(onText((text) => table.match(parseUrl(text)) !== undefined));
  }
  return tests;
}

function membership(choices: unknown[], wanted: boolean): Test {
  const members = new Set(choices);
  const types = new Set(choices.filter((choice) => choice !== null).map(typeOf));
  return (value, _inquiry, check) => {
    if (members.has(value)) return wanted;
    if (types.size === 0 || types.has(typeof value)) return !wanted;
    return check.refuse(`it must be a ${[...types].join(" or ")}, not ${typeOf(value)}`);
  };
}

function onText(test: (text: string, inquiry: Inquiry, check: Check) => boolean): Test {
  return (value, inquiry, check) =>
    typeof value === "string" ? test(value, inquiry, check) : check.refuse(`it must be a string, not ${typeOf(value)}`);
}

function pathTest(table: PathTable, tier: Tier): Test {
  return onText((text, { site }, check) => {
    const real = site.realPlace(text, site.cwd);
    const readings = site.readings(text, site.cwd);
    const places = real ? [...readings, real].map((place) => site.underWorkspaceName(place)) : readings;
    if (tier !== "deny" && places.every((place) => table.grantOf(place, site))) return true;
    if (!places.some((place) => table.restrictionOn(place, site))) return false;
    // Answering no would let another spelling slip to a looser rule, and yes would grant too much.
    return tier === "deny" || check.refuse("the path matches in one spelling and not in another");
  });
}

const OPERATOR_WORDS: Record<string, string> = {
  equals: "is",
  one_of: "is one of",
  none_of: "is none of",
  min: "is at least",
  max: "is at most",
  above: "is above",
  below: "is below",
  prefix: "starts with",
  glob: "is a path in",
  host: "has a host in",
  matches: "matches",
};

/** "amount is above 50 and is at most 500" */
export function describeCondition(path: string, condition: Condition): string {
  const clauses = Object.entries(condition).flatMap(([operator, operand]) => {
    if (operator === "if_absent" || operand === undefined) return [];
    if (operator === "present") return operand ? "is given" : "is left out";
    if (operator === "equals_context") return `is the caller's ${operand}`;
    const shown = JSON.stringify(operand);
    return `${OPERATOR_WORDS[operator]} ${shown.length > 120 ? `${shown.slice(0, 120)}…` : shown}`;
  });
  return `${path} ${clauses.join(" and ")}${condition.if_absent ? " (or is left out)" : ""}`;
}
