import { isObject, type JsonObject, listOf, own } from "@/lib/policy/json";
import { facets } from "@/lib/policy/tools/declared";
import { schemaPattern } from "@/lib/policy/tools/linear-pattern";

const MAX_DEPTH = 6;
const MAX_REPEATS = 200;
const MAX_VALUES = 2000;

const BY_FORMAT: Record<string, string[]> = {
  date: ["2030-01-31"],
  time: ["09:00:00Z"],
  "date-time": ["2030-01-31T09:00:00Z"],
  email: ["drill@example.com"],
  hostname: ["drill.example"],
  ipv4: ["192.0.2.1"],
  ipv6: ["2001:db8::1"],
  uri: ["https://drill.example/"],
  uuid: ["00000000-0000-4000-8000-000000000001", "00000000-0000-4000-8000-000000000002"],
};

/** All that a schema says of one value, in one object. Of several alternatives it takes the first that isn't null. */
export function shapeOf(root: JsonObject, schema: unknown): JsonObject {
  const certain = facets(root, [schema], true);
  const chosen = certain.map(({ anyOf, oneOf }) =>
    listOf<unknown>(anyOf ?? oneOf).find((branch) => isObject(branch) && branch.type !== "null"),
  );
  const all = [...certain, ...facets(root, chosen, true)];
  return {
    ...Object.assign({}, ...all),
    properties: Object.assign({}, ...all.map(({ properties }) => properties)),
    required: all.flatMap(({ required }) => required ?? []),
  };
}

export function typeOf(shape: JsonObject): string {
  const stated = listOf(shape.type).find((type) => typeof type === "string" && type !== "null");
  if (typeof stated === "string") return stated;
  if (shape.items) return "array";
  return Object.keys(shape.properties ?? {}).length > 0 ? "object" : "any";
}

export function memberOf(root: JsonObject, shape: JsonObject, key: string): JsonObject {
  return shapeOf(root, own(shape.properties as JsonObject, key));
}

export function choicesOf(shape: JsonObject): unknown[] | undefined {
  return "const" in shape ? [shape.const] : (shape.enum as unknown[] | undefined);
}

/** Ordinary values for a shape, the likeliest first. The tool's real schema has the last word on them. */
export function samplesOf(root: JsonObject, shape: JsonObject, depth = 0, budget = { left: MAX_VALUES }): unknown[] {
  const choices = choicesOf(shape);
  if (choices) return choices;
  if (depth > MAX_DEPTH || budget.left-- < 0) return [];
  const inner = (member: JsonObject) => samplesOf(root, member, depth + 1, budget);
  const type = typeOf(shape);
  if (type === "object") {
    const keys = shape.required as string[];
    return [Object.fromEntries(keys.map((key) => [key, inner(memberOf(root, shape, key))[0]]))];
  }
  if (type === "array") {
    const length = Math.min(Number(shape.minItems ?? 0) || 1, MAX_REPEATS);
    const item = shapeOf(root, shape.items);
    return [Array.from({ length }, (_, index) => inner(item).at(index) ?? inner(item)[0])];
  }
  const given = [shape.default ?? [], shape.examples ?? []].flat();
  return [...plainSamples(shape, type), ...given].filter((value) => suits(shape, value));
}

function plainSamples(shape: JsonObject, type: string): unknown[] {
  if (type === "boolean") return [false, true];
  if (type === "number" || type === "integer") {
    const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = shape;
    return [1, 2, ...numbersAround([minimum, exclusiveMinimum, maximum, exclusiveMaximum, multipleOf])];
  }
  const formatted = own(BY_FORMAT, String(shape.format));
  if (formatted) return formatted;
  const texts = typeof shape.pattern === "string" ? textsMatching(shape.pattern) : ["sample", "other"];
  const least = Math.min(Number(shape.minLength ?? 0), 10_000);
  return texts.map((text) => text.padEnd(least, text.at(-1) ?? "a").slice(0, Number(shape.maxLength ?? Infinity)));
}

/** Each bound, its neighbours, and the points between it and the next. */
export function numbersAround(bounds: unknown[]): number[] {
  const sorted = bounds.filter((bound) => typeof bound === "number").sort((a, b) => a - b);
  return sorted.flatMap((bound, index) => [bound, bound + 1, bound - 1, (bound + (sorted[index + 1] ?? bound)) / 2]);
}

/** A quick look at a plain value, to choose among candidates. */
export function suits(shape: JsonObject, value: unknown): boolean {
  const choices = choicesOf(shape);
  if (choices) return choices.includes(value);
  const type = typeOf(shape);
  if (type === "integer" ? !Number.isInteger(value) : type !== "any" && type !== typeof value) return false;
  const bound = (key: string) => Number(shape[key] ?? Number.NaN);
  if (typeof value === "number") {
    const isOutside = value < bound("minimum") || value > bound("maximum");
    const isOnEdge = value <= bound("exclusiveMinimum") || value >= bound("exclusiveMaximum");
    return !isOutside && !isOnEdge && !(value % bound("multipleOf"));
  }
  if (typeof value !== "string") return true;
  if (value.length < bound("minLength") || value.length > bound("maxLength")) return false;
  return typeof shape.pattern !== "string" || schemaPattern(shape.pattern)(value);
}

const ATOM = /(\\.|\[(?:\\.|[^\]\\])*\]|\(\?[a-z]*[:)]|.)(?:([*?+])|\{(\d+)(?:,\d*)?\})?\??/gs;
const ALPHABETS = ["a1A", "b2B"].map((first) => [
  ...first,
  ...Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at)),
]);

/** Two texts that a plain regular expression probably matches: first alternatives, and few repeats. */
export function textsMatching(pattern: string): string[] {
  return ALPHABETS.map((alphabet) => {
    const outer: { text: string; isDone: boolean }[] = [];
    let group = { text: "", isDone: false };
    for (const [, atom = "", sign, times] of pattern.matchAll(ATOM)) {
      if (atom === "|") group.isDone = true;
      else if (atom.startsWith("(")) {
        if (atom.endsWith(")")) continue;
        outer.push(group);
        group = { text: "", isDone: false };
      } else {
        const piece = atom === ")" ? group.text : characterFor(atom, alphabet);
        if (atom === ")") group = outer.pop() ?? group;
        const repeats = Math.min(Number(times ?? (sign === "?" ? 0 : 1)), MAX_REPEATS);
        if (!group.isDone) group.text = (group.text + piece.repeat(repeats)).slice(0, 10_000);
      }
    }
    return group.text;
  });
}

function characterFor(atom: string, alphabet: string[]): string {
  if (/^(?:[$^]|\\[bAz])$/.test(atom)) return "";
  if (atom.length === 1 && atom !== ".") return atom;
  try {
    const one = new RegExp(atom);
    return alphabet.find((character) => one.test(character)) ?? "";
  } catch {
    return "";
  }
}
