import { configure } from "safe-stable-stringify";

/** Far deeper than any call that the engine accepts, so that only denied calls are cut short. */
const MAX_DEPTH = 500;

const stringify = configure({ circularValue: TypeError, maximumDepth: MAX_DEPTH });

/** JSON with sorted keys: one text for one value. NUL and lone surrogates are escaped, so the text can be stored. */
export function canonicalJson(value: unknown): string {
  return stringify(value) ?? "null";
}
