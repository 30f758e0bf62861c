import { isObject, type JsonObject, listOf, own } from "@/lib/policy/json";

/** What a JSON Schema says about an argument path, read without compiling the schema. */
export interface Declaration {
  readonly mayBeAbsent: boolean;
  /** The JSON types of the value, or of its items if it is a list. Empty when the schema doesn't say. */
  readonly types: ReadonlySet<string>;
}

function referent(root: JsonObject, reference: unknown): unknown {
  if (typeof reference !== "string" || !reference.startsWith("#")) return undefined;
  return reference
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"))
    .reduce<unknown>(
      (node, key) => (typeof node === "object" && node ? own(node as JsonObject, key) : undefined),
      root,
    );
}

/** Every schema that describes the same value as one of these; `certain` leaves out those that only may apply. */
export function facets(root: JsonObject, schemas: unknown[], certain = false): JsonObject[] {
  const found = new Set(schemas.filter(isObject));
  for (const schema of found) {
    const optional = certain ? [] : [schema.anyOf, schema.oneOf, schema.then, schema.else];
    for (const next of [referent(root, schema.$ref), schema.allOf, ...optional].flat()) {
      if (isObject(next)) found.add(next);
    }
  }
  return [...found];
}

function namesIn(schemas: JsonObject[]): string[] {
  return schemas.flatMap((schema) => (isObject(schema.properties) ? Object.keys(schema.properties) : []));
}

export function argumentNames(input: JsonObject): Set<string> {
  return new Set(namesIn(facets(input, [input])));
}

function isList(schema: JsonObject): boolean {
  return listOf(schema.type).includes("array") || schema.items !== undefined;
}

function throughLists(root: JsonObject, schemas: unknown[]): JsonObject[] {
  const found = new Set(facets(root, schemas));
  for (const schema of found)
    for (const item of facets(root, [schema.items, schema.prefixItems].flat())) found.add(item);
  return [...found];
}

/** Whether every value that fits has the key, in each item if it is a list. */
function requires(root: JsonObject, schema: unknown, keys: string[], depth = 0): boolean {
  if (depth > 8) return false;
  const all = facets(root, [schema], true);
  const [key, ...rest] = keys;
  const lists = facets(root, [schema]).filter(isList);
  if (lists.length > 0) {
    return lists.every((list) => Number(list.minItems) > 0 && requires(root, list.items ?? {}, keys, depth + 1));
  }
  if (key === undefined) return true;
  if (all.some((facet) => listOf(facet.required).includes(key))) {
    const members = all.map((facet) => (isObject(facet.properties) ? own(facet.properties, key) : undefined));
    if (members.some((member) => member !== undefined && requires(root, member, rest, depth))) return true;
  }
  const choices = all.flatMap((facet) => [facet.anyOf, facet.oneOf]).filter(Array.isArray);
  return choices.some((branches) => branches.every((branch) => requires(root, branch, keys, depth + 2)));
}

/** The declaration, or the names that could have been meant where the path leaves the schema. */
export function declarationOf(input: JsonObject, path: string): Declaration | { candidates: string[] } {
  const keys = path.split(".");
  let schemas = facets(input, [input]);
  for (const [index, key] of keys.entries()) {
    const members = schemas.map((schema) => (isObject(schema.properties) ? own(schema.properties, key) : undefined));
    if (members.every((member) => member === undefined)) {
      return { candidates: namesIn(schemas).map((name) => [...keys.slice(0, index), name].join(".")) };
    }
    schemas = throughLists(input, members);
  }
  const types = schemas.flatMap((schema) => listOf(schema.type ?? [])).filter((type) => type !== "array");
  return {
    mayBeAbsent: !requires(input, input, keys),
    types: new Set(types.map((type) => (type === "integer" ? "number" : String(type)))),
  };
}
