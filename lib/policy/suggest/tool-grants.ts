import type { Call, Tier } from "@/lib/policy/decision";
import { rulesOf } from "@/lib/policy/diff/rules";
import { suggestKinds } from "@/lib/policy/import/kinds";
import { isObject, type JsonObject, listOf, own } from "@/lib/policy/json";
import type { Condition, Conditions } from "@/lib/policy/schema/conditions";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import type { RuleDocument, ToolDocument } from "@/lib/policy/schema/tools";
import { builtInTool, inputOf, kindsOf } from "@/lib/policy/tools/built-in";
import { declarationOf } from "@/lib/policy/tools/declared";

export interface RecordedCall extends Call {
  /** The paths of arguments whose real values the log doesn't hold. */
  readonly masked?: readonly string[] | undefined;
}

export function argumentsOf({ args }: Call): JsonObject {
  return isObject(args) ? args : {};
}

/** What a tool that isn't listed needs besides its tier: the catalogue's schema, or else one drawn from its calls. */
export function describeTool(name: string, calls: readonly Call[], known: JsonObject | undefined): ToolDocument {
  if (!known && builtInTool(name)) return {};
  const input = known ?? inputFrom(calls.map(argumentsOf));
  const kinds = suggestKinds({ name, input });
  return Object.keys(kinds).length > 0 ? { input, kinds } : { input };
}

function inputFrom(samples: JsonObject[]): JsonObject {
  const names = [...new Set(samples.flatMap(Object.keys))].filter((name) => name !== "__proto__");
  const typeOf = (value: unknown) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
  const properties = names.map((name) => {
    const values = samples.map((args) => own(args, name)).filter((value) => value !== undefined);
    const types = [...new Set(values.map(typeOf))];
    const items = values.filter(Array.isArray).flat();
    const ofText = items.length > 0 && items.every((item) => typeof item === "string");
    return [name, { type: types.length === 1 ? types[0] : types, ...(ofText && { items: { type: "string" } }) }];
  });
  const required = names.filter((name) => samples.every((args) => own(args, name) !== undefined));
  return { type: "object", properties: Object.fromEntries(properties), required };
}

export function conditionedArguments(name: string, tool: ToolDocument): string[] {
  return [...new Set(rulesOf(name, tool).flatMap(({ when }) => Object.keys(when)))];
}

export function namingArguments(name: string, tool: ToolDocument): string[] {
  return Object.keys(kindsOf(name, tool));
}

export function isMasked({ masked = [] }: RecordedCall, argument: string): boolean {
  return masked
    .map((path) => `${path.replace(/\.\d+(?=\.|$)|\[\d+\]/g, "")}.`)
    .some((path) => path === "." || path.startsWith(`${argument}.`) || `${argument}.`.startsWith(path));
}

/** The first masked argument that the policy would judge. */
export function judgedMask(document: PolicyDocument, call: RecordedCall, unlisted: ToolDocument): string | undefined {
  const tool = own(document.tools, call.tool) ?? unlisted;
  return [
    ...namingArguments(call.tool, tool),
    ...conditionedArguments(call.tool, tool),
    ...Object.keys(tool.require ?? {}),
  ].find((argument) => isMasked(call, argument));
}

/** One rule that holds each of these arguments to what the calls gave it. */
export function ruleFor(
  tool: ToolDocument,
  calls: readonly Call[],
  pinned: readonly string[],
  tier: Tier,
): RuleDocument {
  const name = calls[0]?.tool ?? "";
  const input = inputOf(name, tool) ?? {};
  const when: Conditions = {};
  for (const argument of pinned) {
    const declared = declarationOf(input, argument);
    if ("candidates" in declared) continue;
    const given = calls.map((call) => valuesAt(argumentsOf(call), argument.split(".")));
    // Another rule ties this argument to the caller; a plain value here would untie it.
    const tie = rulesOf(name, tool)
      .map((rule) => own(rule.when, argument)?.equals_context)
      .find((key) => key !== undefined);
    const condition = tie ? { equals_context: tie } : conditionFor(given.flat());
    const canBeAbsent = given.some((values) => values.length === 0);
    if (condition.present === true && canBeAbsent) continue;
    const saysAbsence = condition.present === undefined && (declared.mayBeAbsent || canBeAbsent);
    when[argument] = saysAbsence ? { ...condition, if_absent: canBeAbsent } : condition;
  }
  return Object.keys(when).length > 0 ? { when, tier } : { tier };
}

function conditionFor(all: unknown[]): Condition {
  const values = [...new Set(all)] as (string | number | boolean | null)[];
  if (values.length === 0) return { present: false };
  if (values.some(isObject)) return { present: true };
  if (values.length === 1) return { equals: values[0] };
  if (values.length <= 3 || !values.every((value) => typeof value === "number")) return { one_of: values };
  values.sort((a, b) => a - b);
  return { min: values[0], max: values.at(-1) };
}

function valuesAt(value: unknown, [key, ...rest]: string[]): unknown[] {
  if (value === undefined) return [];
  if (key === undefined) return listOf(value).flat(Number.POSITIVE_INFINITY);
  return listOf(value).flatMap((item) => (isObject(item) ? valuesAt(own(item, key), rest) : []));
}
