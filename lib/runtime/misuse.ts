import { isObject } from "@/lib/policy/json";
import { suggest } from "@/lib/policy/reading/problems";

// JavaScript has no compiler to catch these, and what is silently ignored may be a restriction.

/** `usage` shows the right call, such as `task.finish({ output })`. */
export function expectObject(value: unknown, usage: string): void {
  if (!isObject(value)) throw new TypeError(`Give an object, as in ${usage}.`);
}

/** What is wrong with the first key that isn't known, if there is one. */
export function unknownOption(options: object, known: readonly string[], of: string): string | undefined {
  const name = Object.keys(options).find((key) => !known.includes(key));
  return name && `"${name}" is not an option of ${of}. ${suggest(name, known)}`;
}
