import * as z from "zod";
import { labelFor, listIn, objectIn } from "@/components/policy-forms/controls/values";
import { DURATION, SIZE } from "@/lib/policy/duration";
import { isObject, type JsonObject, listOf } from "@/lib/policy/json";
import { policyDocument } from "@/lib/policy/schema/document";

/** The format's own schema, so that a key added to the format has a field with no change here. */
export const POLICY_KEYS = propertiesOf(z.toJSONSchema(policyDocument, { io: "input", unrepresentable: "any" }));

export function propertiesOf(schema: unknown): Record<string, JsonObject> {
  const entries = Object.entries(objectIn(objectIn(schema).properties));
  return Object.fromEntries(entries.map(([key, member]) => [key, objectIn(member)]));
}

export function variantsOf(schema: JsonObject): JsonObject[] {
  const branches = listIn(schema.anyOf ?? schema.oneOf).map(objectIn);
  return branches.length > 0 ? branches.flatMap(variantsOf) : [schema];
}

export function typesOf(schema: JsonObject): unknown[] {
  return variantsOf(schema).flatMap(({ type }) => listOf(type === "integer" ? "number" : type));
}

/** Its values, when they can all be listed. */
export function choicesOf(schema: JsonObject): unknown[] | undefined {
  const each = variantsOf(schema).map((variant) => {
    if (variant.const !== undefined) return [variant.const];
    if (Array.isArray(variant.enum)) return variant.enum;
    return variant.type === "boolean" ? [true, false] : undefined;
  });
  return each.includes(undefined) ? undefined : each.flat();
}

export function isText(schema: JsonObject): boolean {
  return typesOf(schema).every((type) => type === "string" || type === "number" || type === "null");
}

export function exampleFor(schema: JsonObject): string | undefined {
  const variants = variantsOf(schema);
  if (variants.some(({ pattern }) => pattern === DURATION.source)) return "Such as 30s, 15m, 24h or 7d";
  if (variants.some(({ pattern }) => pattern === SIZE.source)) return "Such as 64KB or 1MB";
  return variants.some(({ format }) => format === "date") ? "YYYY-MM-DD" : undefined;
}

export function fits(schema: JsonObject, value: unknown): boolean {
  const choices = choicesOf(schema);
  if (choices) return choices.includes(value);
  if (isObject(value)) {
    return schema.type === "object" && tagsOf(schema).every(([key, member]) => value[key] === member.const);
  }
  return typesOf(schema).includes(Array.isArray(value) ? "array" : typeof value);
}

/** The least that a new item of this shape holds. */
export function blankFor(schema: JsonObject): unknown {
  const [variant = schema] = variantsOf(schema);
  if (variant.type === "array") return [];
  if (variant.type !== "object") return choicesOf(variant)?.[0] ?? "";
  return Object.fromEntries(tagsOf(variant).map(([key, member]) => [key, member.const]));
}

const TYPE_WORDS: Record<string, string> = { object: "Set below", array: "Several", number: "A number" };

export function variantLabel(variant: JsonObject): string {
  const tag = variant.const ?? Object.values(propertiesOf(variant)).find((member) => member.const)?.const;
  return tag === undefined ? (TYPE_WORDS[String(typesOf(variant)[0])] ?? "One value") : labelFor(String(tag));
}

/** The keys that tell an object's variant. An optional constant is a choice, and no tag. */
function tagsOf(schema: JsonObject) {
  const required = listIn(schema.required);
  return Object.entries(propertiesOf(schema)).filter(
    ([key, member]) => member.const !== undefined && required.includes(key),
  );
}
