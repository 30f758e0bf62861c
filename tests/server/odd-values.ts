import fc from "fast-check";

const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`);
const ODD_TEXTS = [
  ...["", " ", "\0", "a\0b", "\ud800", "a\udc00", "\n", "\u202e", "😀".repeat(100), "x".repeat(201), "x ".repeat(2500)],
  ...["__proto__", "constructor", "toString", "'\"%_\\", "../..", "*", "{", "[a", "${a}", "&a *a", "<<"],
  ...["0", "-1", "1e999", "NaN", "2147483648", "9".repeat(18), "9".repeat(19), "9".repeat(30), "99999999d"],
  ...["0000-01-01", "2027-02-30", "0000-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "1969-12-31T23:59:59Z"],
  ...["99999999999999~9999999999999999~x", "8999999999999999999~0~/", "00000000-0000-0000-0000-000000000000"],
];
const ODD_NUMBERS = [0, -1, 0.5, 2 ** 31 - 1, 2 ** 31, 2 ** 53 - 1, 2 ** 64, 1e20, 1e308, 5e-324];

export const oddText = fc.oneof(
  { weight: 5, arbitrary: fc.constantFrom(...ODD_TEXTS) },
  { weight: 1, arbitrary: fc.string({ unit: "binary" }) },
);

const oddValue = fc.oneof(
  { weight: 6, arbitrary: oddText },
  { weight: 3, arbitrary: fc.constantFrom(...ODD_NUMBERS) },
  {
    weight: 2,
    arbitrary: fc.constantFrom(undefined, null, true, [], {}, [null], nested(40), nested(120), nested(900)),
  },
  { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 3 }) },
);

/** A change to one place in a value: it is replaced, gains a member, or has text spliced into it. */
export const mangling = fc.record({
  place: fc.noBias(fc.nat()),
  how: fc.constantFrom("replace", "replace", "add", "splice"),
  value: oddValue,
  text: oddText,
});

function placesIn(value, kept) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => (kept.includes(key) ? [] : [[value, key], ...placesIn(value[key], kept)]));
}

/** A mangled copy. The members named in `kept` stay as they are. */
export function mangled(original, { place, how, value, text }, kept = []) {
  const copy = structuredClone(original);
  const places = placesIn(copy, kept);
  const [parent, key] = places[place % places.length];
  const old = parent[key];
  if (how === "add" && !Array.isArray(parent) && parent !== copy) {
    Object.defineProperty(parent, text, { value, enumerable: true });
  } else if (how === "splice" && typeof old === "string") {
    const at = (place >> 8) % (old.length + 1);
    parent[key] = old.slice(0, at) + text + old.slice(at);
  } else {
    parent[key] = value;
  }
  return copy;
}

export const SEED = Number(process.env.FUZZ_SEED ?? 1);
