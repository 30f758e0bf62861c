import { RE2JS } from "re2js";
import { BOUNDS } from "@/lib/policy/bounds";
import { count, Refusal } from "@/lib/policy/refusal";
import type { Matcher } from "@/lib/policy/wildcard";

/** A search in RE2's syntax, whose time is linear in the text. */
export function linearPattern(source: string): Matcher {
  const compiled = source.length > BOUNDS.searchCharacters ? undefined : compile(source);
  if (compiled && compiled.programSize() <= BOUNDS.searchSteps) return (text) => compiled.test(text);
  throw new Refusal(
    `It is over ${count(BOUNDS.searchCharacters)} characters, or ${count(BOUNDS.searchSteps)} steps with its repeats written out. Use one_of for a list, and + for a long repeat.`,
  );
}

function compile(source: string): RE2JS {
  try {
    return RE2JS.compile(source);
  } catch (error) {
    throw new Refusal(`${(error as Error).message}. Look-arounds and back-references are not available.`);
  }
}

/**
 * A JSON Schema `pattern`, also in linear time. Schema generators like to open with look-aheads, as in `^(?!\.)…`;
 * each of those is simply one more anchored search.
 */
export function schemaPattern(source: string): Matcher {
  if (!/^\^\(\?[=!]/.test(source)) return linearPattern(RE2JS.translateRegExp(source));
  const end = scanTo(")", source, 2);
  const rest = source.slice(end + 1);
  if (end < 0 || scanTo("|", rest, 0) >= 0) return linearPattern(source);
  const [ahead, remainder] = [schemaPattern(`^(?:${source.slice(4, end)})`), schemaPattern(`^${rest}`)];
  const expected = source[3] === "=";
  return (text) => ahead(text) === expected && remainder(text);
}

/** The first `wanted` outside groups, classes and escapes. */
function scanTo(wanted: string, source: string, start: number): number {
  let depth = 0;
  for (const token of source.slice(start).matchAll(/\\.|\[(?:\\.|[^\\\]])*\]|[()|]/gs)) {
    if (token[0] === wanted && depth === 0) return start + token.index;
    if (token[0] === "(") depth++;
    if (token[0] === ")") depth--;
  }
  return -1;
}
