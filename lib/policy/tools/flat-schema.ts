import { isObject, type JsonObject, own } from "@/lib/policy/json";

interface Field {
  readonly name: string;
  readonly type: string;
  readonly isInteger: boolean;
  readonly isRequired: boolean;
  /** Of a number, or of a text's length in UTF-16 units. */
  readonly least: number;
  readonly most: number;
  readonly choices: readonly unknown[] | undefined;
}

const NOTES = ["$schema", "title", "description", "default", "type"];
const OBJECT_KEYWORDS = [...NOTES, "properties", "required", "additionalProperties"];
const NUMBER_KEYWORDS = [...NOTES, "enum", "minimum", "maximum"];
const KEYWORDS: Record<string, string[]> = {
  string: [...NOTES, "enum", "minLength", "maxLength"],
  number: NUMBER_KEYWORDS,
  integer: NUMBER_KEYWORDS,
  boolean: NOTES,
};

const usesOnly = (schema: JsonObject, keywords: string[] = []) =>
  Object.keys(schema).every((key) => keywords.includes(key));

/**
 * Most tools take a flat object of plain values. Ajv makes a function for each schema, and thousands of those never get
 * hot; this one loop does. It can only say yes: for anything else, Ajv decides and words the fault.
 */
export function quickYes(schema: JsonObject): ((value: unknown) => boolean) | undefined {
  const { type, properties = {}, required = [], additionalProperties = true } = schema;
  if (type !== "object" || !usesOnly(schema, OBJECT_KEYWORDS) || !isObject(properties)) return undefined;
  if (!Array.isArray(required) || !required.every((name) => Object.hasOwn(properties, name))) return undefined;
  const fields = Object.entries(properties).flatMap(
    ([name, field]) => fieldOf(name, field, required.includes(name)) ?? [],
  );
  if (fields.length < Object.keys(properties).length) return undefined;
  const isClosed = additionalProperties !== true;
  return (value) => isObject(value) && fits(fields, isClosed, value);
}

function fieldOf(name: string, schema: unknown, isRequired: boolean): Field | undefined {
  if (!isObject(schema) || typeof schema.type !== "string" || !usesOnly(schema, own(KEYWORDS, schema.type)))
    return undefined;
  const { type, minimum = -Number.MAX_VALUE, maximum = Number.MAX_VALUE, minLength = 0, maxLength = maximum } = schema;
  const isInteger = type === "integer";
  // A schema counts code points, each of which is one or two units.
  const least = type === "string" ? 2 * Number(minLength) - 1 : Number(minimum);
  const choices = schema.enum as unknown[] | undefined;
  return { name, type: isInteger ? "number" : type, isInteger, isRequired, least, most: Number(maxLength), choices };
}

function fits(fields: readonly Field[], isClosed: boolean, object: JsonObject): boolean {
  let given = 0;
  for (const field of fields) {
    const value = own(object, field.name);
    if (value === undefined && !field.isRequired) continue;
    const size = typeof value === "string" ? value.length : typeof value === "number" ? value : 0;
    if (typeof value !== field.type || !(size >= field.least && size <= field.most)) return false;
    if (field.isInteger && !Number.isInteger(value)) return false;
    if (field.choices && !field.choices.includes(value)) return false;
    given++;
  }
  return !isClosed || given === Object.keys(object).length;
}
