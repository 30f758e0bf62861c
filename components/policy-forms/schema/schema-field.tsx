"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Disclosure } from "@/components/policy-forms/controls/disclosure";
import { Adder, Choice, RemoveButton } from "@/components/policy-forms/controls/lists";
import { ProblemCount, ProblemText, useProblem } from "@/components/policy-forms/controls/problems";
import { labelFor, listIn, objectIn, withKey } from "@/components/policy-forms/controls/values";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { isObject, own } from "@/lib/policy/json";
import { blankFor, choicesOf, fits, isText, propertiesOf, variantLabel, variantsOf } from "./shapes";
import { hintOf, type SchemaFieldProps, Single, Unset, ValueList } from "./value-fields";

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
