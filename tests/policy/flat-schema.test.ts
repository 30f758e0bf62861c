import fc from "fast-check";
import { expect, test } from "vitest";
import { quickYes } from "@/lib/policy/tools/flat-schema";
import { SchemaCompiler } from "@/lib/policy/tools/json-schema";

const NAMES = ["a", "b", "constructor"];
const VALUES = [
  0,
  1,
  1.5,
  -3,
  7,
  Number.NaN,
  Infinity,
  "",
  "a",
  "ab",
  "abcd",
  "😀",
  "😀😀",
  true,
  null,
  [],
  {},
  undefined,
];
const small = fc.integer({ min: 0, max: 3 });
const optional = (keys, type) => fc.record({ type, ...keys }, { requiredKeys: ["type"] });

const field = fc.oneof(
  optional({ minLength: small, maxLength: small, enum: fc.constant(["a", "😀", 1]) }, fc.constant("string")),
  optional({ minimum: small, maximum: small, enum: fc.constant([1, 1.5, "a"]) }, fc.constantFrom("number", "integer")),
  optional({}, fc.constant("boolean")),
  optional({ const: fc.constant(1), multipleOf: fc.constant(2) }, fc.constantFrom("number", "null", "array")),
);
const schemas = optional(
  {
    properties: fc.dictionary(fc.constantFrom(...NAMES), field),
    required: fc.subarray(NAMES, { maxLength: 1 }),
    additionalProperties: fc.constantFrom(true, false, { type: "string" }),
  },
  fc.constant("object"),
);
const values = fc.oneof(
  fc.dictionary(fc.constantFrom(...NAMES), fc.constantFrom(...VALUES)),
  fc.constantFrom(...VALUES),
);

test("the quick check never passes what Ajv refuses, and passes most of what it accepts", () => {
  const compiler = new SchemaCompiler();
  const count = { quick: 0, valid: 0 };
  const property = fc.property(schemas, fc.array(values, { minLength: 100, maxLength: 100 }), (schema, samples) => {
    const surelyFits = quickYes(schema);
    if (!surelyFits) return;
    const faultOf = compiler.withAjv(schema);
    for (const value of samples) {
      if (faultOf(value) === undefined) count.valid++;
      if (!surelyFits(value)) continue;
      count.quick++;
      expect(faultOf(value), JSON.stringify(value)).toBeUndefined();
    }
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
  expect(count.valid).toBeGreaterThan(1000);
  expect(count.quick / count.valid).toBeGreaterThan(0.7);
});
