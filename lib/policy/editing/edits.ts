import { isObject, type JsonObject } from "@/lib/policy/json";
import { PolicyError } from "@/lib/policy/reading/problems";
import { Source } from "@/lib/policy/reading/source";
import { type DocumentPath, formatPath } from "@/lib/policy/rule-path";
import { rewrite, sameValue } from "./rewrite";

/** `set` and `append` make whatever is missing on the way. `append` adds to a list that lacks the value. */
export type PolicyEdit =
  | { readonly op: "set" | "append"; readonly path: DocumentPath; readonly value: unknown }
  | { readonly op: "remove"; readonly path: DocumentPath };

/**
 * Applies edits, in order, to a policy's text and keeps its comments and layout. The text must parse, but need not be a
 * valid policy before or after. Throws a PolicyError.
 */
export function applyEdits(source: string, edits: readonly PolicyEdit[]): string {
  const before = parsed(source);
  return rewrite(source, before, plain(editValue(before, edits)));
}

/** Makes the text say `value`, touching only what differs. */
export function rewriteSource(source: string, value: object): string {
  return rewrite(source, parsed(source), plain(value));
}

/** The same edits on a value, which is left as it was. */
export function editValue<Value extends object>(value: Value, edits: readonly PolicyEdit[]): Value {
  return edits.reduce((result, edit) => edited(result, edit, 0) as Value, value);
}

function parsed(source: string): JsonObject {
  const { problems, value } = new Source(source);
  if (problems.length > 0) throw new PolicyError(problems);
  if (!isObject(value)) throw new PolicyError([{ message: "The policy must be a mapping.", path: [] }]);
  return value;
}

function plain(value: object): JsonObject {
  return JSON.parse(JSON.stringify(value));
}

function edited(node: unknown, edit: PolicyEdit, depth: number): unknown {
  const { path } = edit;
  const key = path[depth];
  const misfit = (what: string) =>
    new PolicyError([{ message: `${formatPath(path.slice(0, depth)) || "The policy"} ${what}.`, path }]);
  if (key === undefined) {
    if (edit.op !== "append") return edit.op === "set" ? edit.value : undefined;
    const list = node ?? [];
    if (!Array.isArray(list)) throw misfit("is not a list");
    return list.some((item) => sameValue(item, edit.value)) ? list : [...list, edit.value];
  }
  const exists = typeof node === "object" && node !== null && Object.hasOwn(node, key);
  if (edit.op === "remove" && !exists) return node;
  const member = edited(exists ? Reflect.get(node, key) : undefined, edit, depth + 1);
  if (typeof key === "number") {
    const list = node ?? [];
    if (!Array.isArray(list) || key > list.length) throw misfit(`has no item ${key + 1}`);
    return [...list.slice(0, key), ...(member === undefined ? [] : [member]), ...list.slice(key + 1)];
  }
  if (node != null && !isObject(node)) throw misfit("is not a mapping");
  const mapping = { ...node, [key]: member };
  if (member === undefined) delete mapping[key];
  return mapping;
}
