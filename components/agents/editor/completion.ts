import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { isObject, type JsonObject, own } from "@/lib/policy/json";
import { policyJsonSchema } from "@/lib/policy/schema/json-schema";
import { BUILT_IN_TOOLS } from "@/lib/policy/tools/built-in";
import { cursorPath, ITEM } from "./cursor-path";

let schema: JsonObject | undefined;

export function completePolicy({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  const text = state.sliceDoc(0, pos);
  const cursor = state.readOnly ? undefined : cursorPath(text);
  if (!cursor || (!cursor.word && !explicit)) return null;
  const from = pos - cursor.word.length;
  const followsKey = /: +$/.test(text.slice(state.doc.lineAt(pos).from, from));
  return { from, options: optionsAt(cursor.path, followsKey), validFor: /^[\w-]*$/ };
}

/** The values that the format allows at a path and, unless the cursor follows `key: `, the keys. */
export function optionsAt(path: readonly string[], followsKey: boolean): Completion[] {
  schema ??= policyJsonSchema();
  const here = path.reduce((schemas, key) => schemas.flatMap((parent) => choicesOf(memberOf(parent, key))), [schema]);
  const values = here.flatMap(valuesOf).map((value) => ({ label: String(value) }));
  if (followsKey) return values;
  const keys = here.flatMap(({ properties }) => Object.entries(isObject(properties) ? properties : {}));
  const builtIn = path.join() === "tools" ? Object.keys(BUILT_IN_TOOLS) : [];
  return [
    ...values,
    ...keys.map(([label, member]) => ({
      label,
      apply: `${label}: `,
      info: (member as { description?: string }).description,
    })),
    ...builtIn.map((label) => ({ label, apply: `${label}: `, detail: "built in" })),
  ];
}

function memberOf({ items, properties, additionalProperties }: JsonObject, key: string): unknown {
  return key === ITEM ? items : (own(isObject(properties) ? properties : {}, key) ?? additionalProperties);
}

function choicesOf(member: unknown): JsonObject[] {
  if (!isObject(member)) return [];
  return [member, ...[member.anyOf, member.oneOf].flat().flatMap(choicesOf)];
}

function valuesOf({ enum: choices, const: only, type }: JsonObject): unknown[] {
  if (Array.isArray(choices)) return choices;
  if (only !== undefined) return [only];
  return type === "boolean" ? [true, false] : [];
}
