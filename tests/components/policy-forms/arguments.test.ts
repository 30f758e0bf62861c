import { expect, test } from "vitest";
import { argumentAt, argumentsOf } from "@/components/policy-forms/grants/arguments";
import { firstOperand, OPERATORS, operatorsFor } from "@/components/policy-forms/grants/operators";
import { condition } from "@/lib/policy/schema/conditions";

const input = {
  type: "object",
  required: ["order"],
  $defs: { line: { type: "object", properties: { quantity: { type: "integer" } } } },
  properties: {
    order: { type: "object", properties: { lines: { type: "array", items: { $ref: "#/$defs/line" } } } },
    note: { anyOf: [{ type: "string" }, { type: "null" }] },
    state: { type: "string", enum: ["open", "closed"] },
    "a.b": { type: "string" },
  },
};

test("the builder offers nested and listed fields, but no name that a path can't spell", () => {
  const paths = argumentsOf(input).map(({ path }) => path);
  expect(paths).toEqual(["order", "order.lines", "order.lines.quantity", "note", "state"]);
  expect(argumentAt(input, "order.lines.quantity")).toMatchObject({
    types: ["number"],
    inList: true,
    mayBeAbsent: true,
  });
});

test("a schema that refers to itself ends", () => {
  expect(argumentsOf({ properties: { next: { $ref: "#" } } })).toHaveLength(6);
});

test("it has every operator of the format, and offers those that fit the type", () => {
  expect([...Object.keys(OPERATORS), "if_absent"].sort()).toEqual(Object.keys(condition.shape).sort());
  expect(operatorsFor(argumentAt(input, "order"))).toEqual(["present"]);
  expect(operatorsFor(argumentAt(input, "note"))).not.toContain("max");
  expect(operatorsFor(argumentAt(input, "order.lines.quantity"))).not.toContain("prefix");
  expect(firstOperand("equals", argumentAt(input, "state"))).toBe("open");
});
