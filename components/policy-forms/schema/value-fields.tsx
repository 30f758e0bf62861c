"use client";

import { type ReactNode, useId } from "react";
import { CheckList, ChipList, Choice } from "@/components/policy-forms/controls/lists";
import { useProblem } from "@/components/policy-forms/controls/problems";
import { TypedText } from "@/components/policy-forms/controls/typed-text";
import {
  jsonOrText,
  jsonTextFor,
  listIn,
  numberOrText,
  objectIn,
  textFor,
} from "@/components/policy-forms/controls/values";
import { Button } from "@/components/ui/button";
import { Field, FieldGroup } from "@/components/ui/field";
import { Suggestions } from "@/components/ui/suggestions";
import type { JsonObject } from "@/lib/policy/json";
import { own } from "@/lib/policy/json";
import type { DocumentPath } from "@/lib/policy/rule-path";
import { choicesOf, exampleFor, isText, typesOf } from "./shapes";

export type SchemaFieldProps = {
  schema: JsonObject;
  label: string;
  at: DocumentPath;
  value: unknown;
  /** `undefined` unsets it. An emptied list or group is passed on as it is, since empty can mean more than absent. */
  onChange: (value: unknown) => void;
  /** Leaves out a group's own heading. */
  bare?: boolean;
};

export const hintOf = ({ description }: JsonObject) => (typeof description === "string" ? description : undefined);
/** `titles` is the forms' own keyword: words for the values of an enum. */
const choiceWords =
  ({ titles }: JsonObject) =>
  (choice: unknown) => {
    if (typeof choice === "boolean") return choice ? "Yes" : "No";
    return textFor(own(objectIn(titles), String(choice)) ?? choice);
  };

export function Single({ schema, label, at, value, onChange }: SchemaFieldProps) {
  const choices = choicesOf(schema);
  const listId = useId();
  const examples = listIn(schema.examples);
  const asText = typesOf(schema).includes("number") ? numberOrText : String;
  const parse = isText(schema) ? asText : jsonOrText;
  const isLong = schema.contentMediaType !== undefined || (typeof value === "string" && value.includes("\n"));
  return (
    <Field
      label={label}
      hint={hintOf(schema)}
      error={useProblem(at)}
      className={isLong ? undefined : "@md:col-span-1!"}
    >
      {choices ? (
        <Choice choices={[undefined, ...choices]} value={value} onChange={onChange} wording={choiceWords(schema)} />
      ) : (
        <TypedText
          rows={isLong ? 10 : undefined}
          className={isLong ? "font-mono md:text-xs" : undefined}
          list={examples.length > 0 ? listId : undefined}
          placeholder={exampleFor(schema)}
          value={isText(schema) ? textFor(value) : jsonTextFor(value)}
          onChange={(text) => onChange(text === "" ? undefined : parse(text))}
        />
      )}
      {examples.length > 0 && <Suggestions id={listId} values={examples.map(textFor)} />}
    </Field>
  );
}

export function ValueList({ schema, label, at, value, onChange }: SchemaFieldProps) {
  const items = objectIn(schema.items);
  const choices = choicesOf(items);
  const problem = useProblem(at);
  const list = { items: listIn(value), onChange };
  const unset = Array.isArray(value) && value.length === 0 && (
    <Unset what={label} onClick={() => onChange(undefined)}>
      This is an empty list.
    </Unset>
  );
  if (!choices) {
    return (
      <Field label={label} hint={hintOf(schema)} error={problem}>
        <ChipList {...list} parse={typesOf(items).includes("number") ? numberOrText : String} />
        {unset}
      </Field>
    );
  }
  return (
    <FieldGroup label={label} error={problem}>
      <CheckList {...list} choices={choices} wording={choiceWords(items)} />
      {unset}
      <p className="mt-1.5 text-muted text-xs">{hintOf(schema)}</p>
    </FieldGroup>
  );
}

export function Unset({ what, onClick, children }: { what: string; onClick: () => void; children?: ReactNode }) {
  return (
    <p className="flex items-center gap-2 text-muted text-xs">
      {children}
      <Button size="sm" aria-label={`Unset ${what}`} onClick={onClick}>
        Unset
      </Button>
    </p>
  );
}
