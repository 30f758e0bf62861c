"use client";

import { Checkbox } from "@/components/ui/checkbox";
import { VisibleText } from "@/components/ui/visible-text";
import { type JsonObject, own } from "@/lib/policy/json";
import type { DocumentPath } from "@/lib/policy/rule-path";
import { Adder, Choice, RemoveButton } from "./controls/lists";
import { ProblemText, useProblem } from "./controls/problems";
import { listIn, objectIn, textFor, withKey } from "./controls/values";

const TYPE_WORDS: Record<string, string> = {
  string: "Text",
  number: "Number",
  integer: "Whole number",
  boolean: "True or false",
  array: "List",
  object: "Object",
};

type InputFormProps = { at: DocumentPath; input: unknown; onChange: (input: JsonObject) => void };

/** The top level of a tool's schema. Whatever else the schema says is kept. */
export function InputForm({ at, input, onChange }: InputFormProps) {
  const schema = objectIn(input);
  const properties = objectIn(schema.properties);
  const required = listIn(schema.required);
  const without = (name: string) => required.filter((other) => other !== name);
  const change = (next: JsonObject, names = required) =>
    onChange(
      withKey({ type: "object", ...schema, properties: next }, "required", names.length > 0 ? names : undefined),
    );

  function add(names: string[]) {
    const fresh = names.filter((name) => !Object.hasOwn(properties, name)).map((name) => [name, { type: "string" }]);
    change({ ...properties, ...Object.fromEntries(fresh) });
  }

  return (
    <div className="flex flex-col gap-2">
      {Object.entries(properties).map(([name, member]) => (
        <fieldset key={name} aria-label={name} className="flex min-w-0 flex-wrap items-center gap-x-2 md:gap-x-3">
          <VisibleText text={name} className="min-w-0 flex-1 font-mono max-md:basis-full" />
          <Choice
            label="Type"
            className="w-20 max-md:grow md:w-32"
            choices={Object.keys(TYPE_WORDS)}
            value={objectIn(member).type}
            wording={(type) => own(TYPE_WORDS, String(type)) ?? textFor(type)}
            onChange={(type) => change({ ...properties, [name]: withKey(objectIn(member), "type", type) })}
          />
          <Checkbox
            label="Required"
            checked={required.includes(name)}
            onChange={({ target }) => change(properties, target.checked ? [...required, name] : without(name))}
          />
          <RemoveButton what={name} onClick={() => change(withKey(properties, name, undefined), without(name))} />
        </fieldset>
      ))}
      <Adder label="Argument to add" placeholder="Name" action="Add argument" onAdd={add} />
      <ProblemText>{useProblem(at)}</ProblemText>
    </div>
  );
}
