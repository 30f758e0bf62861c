import { configure } from "safe-stable-stringify";

const stringify = configure({ circularValue: TypeError });

/** JSON with sorted keys: one text for one value. NUL and lone surrogates are escaped, so the text can be stored. */
export function canonicalJson(value: unknown): string {
  return stringify(value) ?? "null";
}
