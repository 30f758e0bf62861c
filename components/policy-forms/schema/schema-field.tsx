"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { Disclosure } from "@/components/policy-forms/controls/disclosure";
import {
  Adder,
  CheckList,
  ChipList,
  Choice,
  RemoveButton,
  Suggestions,
} from "@/components/policy-forms/controls/lists";
import { ProblemCount, ProblemText, useProblem } from "@/components/policy-forms/controls/problems";
import { TypedText } from "@/components/policy-forms/controls/typed-text";
import {
  jsonOrText,
  jsonTextFor,
  labelFor,
  listIn,
  numberOrText,
  objectIn,
  textFor,
  withKey,
} from "@/components/policy-forms/controls/values";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Field, FieldGroup } from "@/components/ui/field";
import { isObject, type JsonObject, own } from "@/lib/policy/json";
import type { DocumentPath } from "@/lib/policy/rule-path";
import {
  blankFor,
  choicesOf,
  exampleFor,
  fits,
  isText,
  propertiesOf,
  typesOf,
  variantLabel,
  variantsOf,
} from "./shapes";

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

/** A form for any value that a JSON Schema describes. */
export function SchemaField(props: SchemaFieldProps) {
  const { schema } = props;
  if (choicesOf(schema) || isText(schema)) return <Single {...props} />;
  if (variantsOf(schema).length > 1) return <Variants {...props} />;
  if (schema.type === "array") {
    const items = objectIn(schema.items);
    return choicesOf(items) || isText(items) ? <ValueList {...props} /> : <Group {...props} content={Items} />;
  }
  if (schema.type !== "object") return <Single {...props} />;
  return <Group {...props} content={isObject(schema.properties) ? Properties : Entries} />;
}

const hintOf = ({ description }: JsonObject) => (typeof description === "string" ? description : undefined);
const choiceWords = (choice: unknown) => (typeof choice === "boolean" ? (choice ? "Yes" : "No") : textFor(choice));

function Single({ schema, label, at, value, onChange }: SchemaFieldProps) {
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
        <Choice choices={[undefined, ...choices]} value={value} onChange={onChange} wording={choiceWords} />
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
      {examples.length > 0 && <Suggestions id={listId} values={examples} />}
    </Field>
  );
}

function ValueList({ schema, label, at, value, onChange }: SchemaFieldProps) {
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
      <CheckList {...list} choices={choices} />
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

function Variants(props: SchemaFieldProps) {
  const { schema, label, value, onChange, bare } = props;
  const variants = variantsOf(schema);
  const [picked, setPicked] = useState(() => variants.findIndex((variant) => variant.const === undefined));
  const fitting = variants.findIndex((variant) => fits(variant, value));
  const index = fitting < 0 ? Math.max(picked, 0) : fitting;
  const variant = variants[index] ?? {};
  const isTag = variant.const !== undefined;
  return (
    <div className="flex flex-col gap-3">
      <Field label={label} hint={isTag ? hintOf(variant) : !bare && hintOf(schema)}>
        <Choice
          choices={[...variants.keys()]}
          value={index}
          wording={(choice) => variantLabel(variants[Number(choice)] ?? {})}
          onChange={(choice) => {
            const next = variants[Number(choice)] ?? {};
            setPicked(Number(choice));
            onChange(next.const ?? (isText(next) ? undefined : blankFor(next)));
          }}
        />
      </Field>
      {!isTag && <SchemaField {...props} schema={variant} label={`${label}: value`} bare />}
    </div>
  );
}

function Group({ content: Content, ...props }: SchemaFieldProps & { content: typeof Properties }) {
  const { schema, label, at, value, onChange, bare } = props;
  const problem = <ProblemText>{useProblem(at, { exactly: true })}</ProblemText>;
  if (bare) {
    return (
      <>
        {problem}
        <Content {...props} />
      </>
    );
  }
  const aside = (
    <>
      <ProblemCount under={[at]} />
      {value !== undefined && <Badge>Set</Badge>}
    </>
  );
  return (
    <Disclosure title={label} aside={aside}>
      {hintOf(schema) && <p className="text-muted text-xs">{hintOf(schema)}</p>}
      {problem}
      <Content {...props} />
      {value !== undefined && <Unset what={label} onClick={() => onChange(undefined)} />}
    </Disclosure>
  );
}

function Properties({ schema, at, value, onChange }: SchemaFieldProps): ReactNode {
  const object = objectIn(value);
  const fields = Object.entries(propertiesOf(schema)).map(([key, member]) => (
    <SchemaField
      key={key}
      schema={member}
      label={typeof member.title === "string" ? member.title : labelFor(key)}
      at={[...at, key]}
      value={own(object, key)}
      onChange={(next) => onChange(withKey(object, key, next))}
    />
  ));
  return (
    <div className="@container">
      <div className="grid @md:grid-cols-2 gap-4 *:col-span-full">{fields}</div>
    </div>
  );
}

function Item({ onRemove, ...props }: SchemaFieldProps & { onRemove: () => void }) {
  const { schema, label, onChange } = props;
  return (
    <fieldset aria-label={label} className="flex min-w-0 items-start gap-1 rounded-lg border py-3 pr-1.5 pl-3">
      <div className="flex min-w-0 flex-1 flex-col gap-4">
        {schema.type === "object" && <p className="wrap-anywhere font-semibold">{label}</p>}
        <SchemaField {...props} bare onChange={(next) => onChange(next ?? blankFor(schema))} />
      </div>
      <RemoveButton what={label} onClick={onRemove} />
    </fieldset>
  );
}

function Items({ schema, label, at, value, onChange }: SchemaFieldProps): ReactNode {
  const items = listIn(value);
  const shape = objectIn(schema.items);
  return (
    <>
      {items.map((item, index) => (
        <Item
          key={index}
          schema={shape}
          label={`${label} ${index + 1}`}
          at={[...at, index]}
          value={item}
          onChange={(next) => onChange(items.with(index, next))}
          onRemove={() => onChange(items.toSpliced(index, 1))}
        />
      ))}
      <Button size="sm" className="self-start" onClick={() => onChange([...items, blankFor(shape)])}>
        <Plus />
        Add to {label.toLowerCase()}
      </Button>
    </>
  );
}

function Entries({ schema, label, at, value, onChange }: SchemaFieldProps): ReactNode {
  const object = objectIn(value);
  const shape = objectIn(schema.additionalProperties);
  const add = (keys: string[]) => {
    const fresh = keys.filter((key) => !Object.hasOwn(object, key)).map((key) => [key, blankFor(shape)]);
    onChange({ ...object, ...Object.fromEntries(fresh) });
  };
  return (
    <>
      {Object.entries(object).map(([key, member]) => (
        <Item
          key={key}
          schema={shape}
          label={key}
          at={[...at, key]}
          value={member}
          onChange={(next) => onChange(withKey(object, key, next))}
          onRemove={() => onChange(withKey(object, key, undefined))}
        />
      ))}
      <Adder
        label={`Name to add to ${label.toLowerCase()}`}
        placeholder="Name"
        action="Add"
        suggestions={choicesOf(objectIn(schema.propertyNames))?.map(String)}
        onAdd={add}
      />
    </>
  );
}
