import { listIn, objectIn } from "@/components/policy-forms/controls/values";
import { type JsonObject, own } from "@/lib/policy/json";
import { argumentNames, declarationOf } from "@/lib/policy/tools/declared";

/** An argument, or a field inside one, that a condition can name. */
export interface Argument {
  path: string;
  mayBeAbsent: boolean;
  /** Empty when the schema doesn't say. */
  types: string[];
  /** It is a list, or lies in one, and so is judged item by item. */
  inList: boolean;
  choices?: unknown[];
  description?: string;
}

/** A schema may refer to itself. */
const MOST_LEVELS = 6;
const MOST_ARGUMENTS = 500;

export function argumentsOf(input: JsonObject | undefined): Argument[] {
  if (!input) return [];
  const found: Argument[] = [];
  const visit = (path: string, depth: number) => {
    const isNameable = path.split(".").length === depth && !path.endsWith(".") && path !== "";
    if (!isNameable || (depth > 1 && found.length >= MOST_ARGUMENTS)) return;
    found.push(argumentAt(input, path));
    // No field has an empty name, so the answer lists those that there are.
    const inside = depth < MOST_LEVELS ? declarationOf(input, `${path}.`) : {};
    for (const field of new Set("candidates" in inside ? (inside.candidates as string[]) : [])) visit(field, depth + 1);
  };
  for (const name of argumentNames(input)) visit(name, 1);
  return found;
}

export function argumentAt(input: JsonObject | undefined, path: string): Argument {
  const declared = declarationOf(input ?? {}, path);
  if ("candidates" in declared) return { path, mayBeAbsent: false, types: [], inList: false };
  let schema = objectIn(input);
  let description: unknown;
  let inList = false;
  for (const key of path.split(".")) {
    schema = objectIn(own(objectIn(schema.properties), key));
    description = schema.description;
    inList ||= schema.items !== undefined;
    if (schema.items !== undefined) schema = objectIn(schema.items);
  }
  const choices = listIn(schema.enum).filter((choice) => typeof choice !== "object");
  return {
    path,
    mayBeAbsent: declared.mayBeAbsent,
    types: [...declared.types],
    inList,
    choices: choices.length > 0 ? choices : undefined,
    description: typeof description === "string" ? description : undefined,
  };
}

export function mayBe({ types }: Argument, type: string): boolean {
  return types.length === 0 || types.includes(type);
}
