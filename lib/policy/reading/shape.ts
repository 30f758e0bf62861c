import type * as z from "zod";
import { BOUNDS } from "@/lib/policy/bounds";
import { isObject, type JsonObject, own } from "@/lib/policy/json";
import { quote } from "@/lib/policy/refusal";
import { type DocumentPath, formatPath } from "@/lib/policy/rule-path";
import { type PolicyProblem, suggest } from "./problems";

type Issue = z.core.$ZodIssue;

const TYPE_WORDS: Record<string, string> = {
  object: "a mapping of keys to values",
  record: "a mapping of keys to values",
  array: "a list",
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
};

/** Rewords zod's issues for the person who wrote the document. */
export function shapeProblems(schema: z.ZodType, document: unknown, issues: readonly Issue[]): PolicyProblem[] {
  const reword = (issue: Issue, base: DocumentPath): PolicyProblem[] => {
    const path = [...base, ...(issue.path as DocumentPath)];
    const value = path.reduce<unknown>((node, key) => own((node ?? {}) as JsonObject, String(key)), document);
    const subject = path.length > 0 ? formatPath(path) : "The policy";
    if (issue.code === "unrecognized_keys") {
      return issue.keys.slice(0, BOUNDS.documentProblems).map((key) => ({
        message: `${quote(key)} is not a key of ${path.length > 0 ? subject : "a policy"}.`,
        remedy: suggest(key, keysAt(schema, path)),
        path: [...path, key],
      }));
    }
    if (value === undefined) return [{ message: `${subject} is missing.`, remedy: `Add "${path.at(-1)}".`, path }];
    if (issue.code === "invalid_union") {
      const fitting = issue.errors.filter((branch) => branch.every((inner) => !isOfAnotherSort(inner, value)));
      const branch = fitting[0] ?? issue.errors.at(-1) ?? [];
      if (branch.length > 0) return branch.flatMap((inner) => reword(inner, path));
    }
    if (issue.code === "invalid_value") {
      const remedy = suggest(String(value), issue.values.map(String));
      return [{ message: `${subject} can't be ${describe(value)}.`, remedy, path }];
    }
    if (issue.code === "invalid_type") {
      const message = `${subject} must be ${TYPE_WORDS[issue.expected] ?? issue.expected}, not ${describe(value)}.`;
      return [{ message, remedy: typeRemedy(issue.expected, value, path), path }];
    }
    const said = issue.code === "invalid_key" ? (issue.issues[0]?.message ?? issue.message) : issue.message;
    const joined = /^(?:must|is) /.test(said) ? `${subject} ${said}` : `${subject}: ${said}`;
    return [{ message: joined.endsWith(".") ? joined : `${joined}.`, path }];
  };
  return issues.flatMap((issue) => reword(issue, []));
}

function isOfAnotherSort(issue: Issue, value: unknown): boolean {
  if (issue.path.length > 0) return false;
  return issue.code === "invalid_type" || (issue.code === "invalid_value" && typeof value !== typeof issue.values[0]);
}

function describe(value: unknown): string {
  if (value === null) return "empty";
  if (typeof value === "string") return quote(value);
  return typeof value === "object" ? (Array.isArray(value) ? "a list" : "a mapping") : String(value);
}

function typeRemedy(expected: string, value: unknown, path: DocumentPath): string {
  if (value === null) return "Give it a value, or remove it.";
  if (expected === "array" && typeof value === "string") return `Write [${quote(value)}].`;
  if (expected === "string" && typeof value !== "object") return "Put it in quotes, with its unit if it has one.";
  if (expected === "number" && typeof value === "string") return "Write digits only, without quotes.";
  if (path.at(-2) === "when" || path.at(-2) === "require") return "Name an operator, as in { equals: 5 }.";
  if (path.at(-2) === "tools") return "Write, for example, { tier: low }.";
  if (expected === "object" && Array.isArray(value) && path.length === 1)
    return "Put the list under a key, such as low.";
  return `Write ${TYPE_WORDS[expected] ?? expected} here.`;
}

/** The keys that the schema allows at a path. */
function keysAt(schema: unknown, path: DocumentPath): string[] {
  const definition = (schema as z.ZodType | undefined)?._zod.def as JsonObject | undefined;
  if (definition === undefined) return [];
  const wrapped = definition.innerType ?? definition.in;
  if (wrapped) return keysAt(wrapped, path);
  if (Array.isArray(definition.options)) return definition.options.flatMap((option) => keysAt(option, path));
  const shape = isObject(definition.shape) ? definition.shape : undefined;
  if (path.length === 0) return Object.keys(shape ?? {});
  return keysAt(definition.element ?? definition.valueType ?? own(shape, String(path[0])), path.slice(1));
}
