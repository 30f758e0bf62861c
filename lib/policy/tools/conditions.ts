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

/** Throws a Refusal when the value can't be evaluated. */
export type Test = (value: unknown, inquiry: Inquiry) => boolean;

export interface CompiledCondition {
  readonly holds: Test;
  /** Conditions on one argument with the same needs fail to evaluate on the same values. */
  readonly needs: string;
}

export function typeOf(value: unknown): string {
  return value === null ? "null" : typeof value;
}

export function compileCondition(path: string, condition: Condition, tier: Tier, rule: string): CompiledCondition {
  const refuse = (why: string): never => {
    throw new Refusal(`The condition on ${quote(path)} can't be evaluated: ${why}.`, rule);
  };
  const tests: Test[] = [];
  const needs: unknown[] = [];

  const membership = (choices: unknown[], wanted: boolean) => {
    const members = new Set(choices);
    const types = new Set(choices.filter((choice) => choice !== null).map(typeOf));
    needs.push([...types].sort());
    tests.push((value) => {
      if (members.has(value)) return wanted;
      if (types.size === 0 || types.has(typeof value)) return !wanted;
      return refuse(`it must be a ${[...types].join(" or ")}, not ${typeOf(value)}`);
    });
    if (members.has(null)) needs.push("null");
  };
  const onText = (need: string, test: (text: string, inquiry: Inquiry) => boolean) => {
    needs.push(need);
    tests.push((value, inquiry) =>
      typeof value === "string" ? test(value, inquiry) : refuse(`it must be a string, not ${typeOf(value)}`),
    );
  };

  const { equals, one_of, none_of, prefix, matches, glob, host, equals_context, present } = condition;
  if (equals !== undefined) membership([equals], true);
  if (one_of) membership(one_of, true);
  if (none_of) membership(none_of, false);
  if ((condition.min ?? condition.max ?? condition.above ?? condition.below) !== undefined) {
    const { min = -Infinity, max = Infinity, above = -Infinity, below = Infinity } = condition;
    needs.push("number");
    tests.push((value) =>
      typeof value === "number"
        ? value >= min && value <= max && value > above && value < below
        : refuse(`it must be a number, not ${typeOf(value)}`),
    );
  }
  if (prefix !== undefined) onText("string", (text) => text.startsWith(prefix));
  if (matches !== undefined) onText("string", linearPattern(matches));
  if (host) {
    const table = new HostTable(listingOf({ [tier]: host }, rule, false));
    onText("url", (text) => table.match(parseUrl(text)) !== undefined);
  }
  if (glob) {
    const table = new PathTable(listingOf({ [tier]: glob }, rule, false));
    onText(`path ${tier} ${glob}`, (text, { site }) => {
      const real = site.realPlace(text, site.cwd);
      const places = [...site.readings(text, site.cwd), ...(real ? [real] : [])].map((at) =>
        site.underWorkspaceName(at),
      );
      const restricted = places.some((place) => table.restrictionOn(place, site));
      if (tier === "deny") return restricted;
      const granted = places.every((place) => table.grantOf(place, site));
      // Answering no here would let another spelling slip to a looser rule, and yes would grant too much.
      return granted || !restricted ? granted : refuse("the path matches in one spelling and not in another");
    });
  }
  if (equals_context !== undefined) {
    needs.push({ equals_context });
    tests.push((value, { context }) => {
      const expected = own(context, equals_context);
      if (expected === undefined || expected === null) return refuse(`the call's context has no ${equals_context}`);
      if (typeof expected === typeof value && typeof value !== "object") return value === expected;
      return refuse(`it is of type ${typeOf(value)}, and context.${equals_context} of type ${typeOf(expected)}`);
    });
  }

  const ifAbsent = present === undefined ? condition.if_absent : !present;
  needs.push(ifAbsent === undefined);
  const holds: Test = (value, inquiry) => {
    if (value === undefined) return ifAbsent ?? refuse("the argument is missing");
    let result = present !== false;
    // No early exit: a later operator may be the one that can't be evaluated.
    for (const test of tests) if (!test(value, inquiry)) result = false;
    return result;
  };
  return { holds, needs: JSON.stringify(needs) };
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
