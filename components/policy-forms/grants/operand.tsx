"use client";

import { useState } from "react";
import { CheckList, ChipList, Choice } from "@/components/policy-forms/controls/lists";
import { TypedText } from "@/components/policy-forms/controls/typed-text";
import { listIn, numberOrText, textFor } from "@/components/policy-forms/controls/values";
import { listOf } from "@/lib/policy/json";
import { type Argument, mayBe } from "./arguments";
import { blankOf, OPERATORS, type Operator } from "./operators";

type OperandProps = { operator: Operator; argument: Argument; value: unknown; onChange: (value: unknown) => void };

const TYPE_WORDS: Record<string, string> = { string: "text", number: "number", boolean: "true or false", null: "null" };

export function Operand(props: OperandProps) {
  const { operator, value, onChange } = props;
  const { operand, example } = OPERATORS[operator];
  if (operand === "value" || operand === "values") return <Values {...props} many={operand === "values"} />;
  if (operand === "patterns") {
    return (
      <ChipList label={`Patterns, such as ${example}`} example={example} items={listIn(value)} onChange={onChange} />
    );
  }
  if (operand === "presence") {
    const wording = (given: unknown) => (given ? "given" : "left out");
    return <Choice label="Value" choices={[true, false]} value={value} onChange={onChange} wording={wording} />;
  }
  const parse = operand === "number" ? numberOrText : String;
  return (
    <TypedText aria-label="Value" placeholder={example} value={textFor(value)} onChange={(t) => onChange(parse(t))} />
  );
}

/** Values are never coerced, so where the schema allows several types the person says which is meant. */
function Values({ argument, value, onChange, many }: OperandProps & { many: boolean }) {
  const types = Object.keys(TYPE_WORDS).filter((type) => mayBe(argument, type) && !(many && type === "null"));
  const [chosen, setChosen] = useState<unknown>();
  const [first] = listOf(value);
  const held = first === null ? "null" : typeof first;
  const type = chosen ?? (types.includes(held) ? held : types[0]);
  const choices = argument.choices ?? (type === "boolean" ? [true, false] : undefined);
  const parse = type === "number" ? numberOrText : String;

  function control() {
    if (many && choices) return <CheckList choices={choices} items={listIn(value)} onChange={onChange} />;
    if (many) return <ChipList label="Values" items={listIn(value)} onChange={onChange} parse={parse} />;
    if (type === "null") return null;
    if (choices) return <Choice label="Value" choices={choices} value={value} onChange={onChange} />;
    return <TypedText aria-label="Value" value={textFor(value)} onChange={(text) => onChange(parse(text))} />;
  }

  return (
    <div className="flex items-start gap-2">
      <div className="min-w-0 flex-1 empty:hidden">{control()}</div>
      {types.length > 1 && !argument.choices && (
        <Choice
          label="Type of value"
          className="w-24 shrink-0"
          choices={types}
          value={type}
          wording={(choice) => TYPE_WORDS[String(choice)] ?? ""}
          onChange={(next) => {
            setChosen(next);
            if (!many) onChange(blankOf(String(next)));
          }}
        />
      )}
    </div>
  );
}
