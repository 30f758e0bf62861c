import type { Condition } from "@/lib/policy/schema/conditions";
import { type Argument, mayBe } from "./arguments";

export type Operator = Exclude<keyof Condition, "if_absent">;

interface OperatorLook {
  words: string;
  operand: "value" | "values" | "number" | "text" | "patterns" | "presence";
  needs?: "string" | "number";
  example?: string;
}

export const OPERATORS: Record<Operator, OperatorLook> = {
  equals: { words: "is", operand: "value" },
  one_of: { words: "is one of", operand: "values" },
  none_of: { words: "is none of", operand: "values" },
  max: { words: "is at most", operand: "number", needs: "number" },
  min: { words: "is at least", operand: "number", needs: "number" },
  above: { words: "is above", operand: "number", needs: "number" },
  below: { words: "is below", operand: "number", needs: "number" },
  prefix: { words: "starts with", operand: "text", needs: "string" },
  matches: { words: "matches the pattern", operand: "text", needs: "string", example: "^INV-\\d+$" },
  glob: { words: "is a path in", operand: "patterns", needs: "string", example: "docs/**" },
  host: { words: "is a URL on", operand: "patterns", needs: "string", example: "*.example.com" },
  equals_context: { words: "is the caller's own", operand: "text", example: "tenant" },
  present: { words: "is given or left out", operand: "presence" },
};

export const isOperator = (key: string): key is Operator => Object.hasOwn(OPERATORS, key);

/** The likeliest first. */
export function operatorsFor(argument: Argument): Operator[] {
  if (!["string", "number", "boolean"].some((type) => mayBe(argument, type))) return ["present"];
  const fitting = (Object.keys(OPERATORS) as Operator[]).filter((operator) => {
    const { needs } = OPERATORS[operator];
    return !needs || mayBe(argument, needs);
  });
  return argument.types.join() === "number" && !argument.choices ? [...new Set(["max" as const, ...fitting])] : fitting;
}

export function firstOperand(operator: Operator, argument: Argument): unknown {
  const { operand } = OPERATORS[operator];
  if (operand === "value") return argument.choices?.[0] ?? blankOf(argument.types.find((type) => type !== "null"));
  return { values: [], patterns: [], number: 0, text: "", presence: true }[operand];
}

export function blankOf(type: string | undefined): unknown {
  if (type === "null") return null;
  return type === "number" ? 0 : type === "boolean" || "";
}
