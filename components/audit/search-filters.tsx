import { SlidersHorizontal, X } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { useEnvironments } from "@/components/api/environments";
import { useAgentNames } from "@/components/shell/queries";
import { KINDS } from "@/components/timeline/wording";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { Form, textOf } from "@/components/ui/form";
import { formatDateTime } from "@/components/ui/format";
import { Input, SearchInput, Select } from "@/components/ui/input";
import { Suggestions } from "@/components/ui/suggestions";
import { tierLooks } from "@/components/ui/tier-badge";
import { VisibleText } from "@/components/ui/visible-text";

const LABELS = {
  text: "Text",
  agent: "Agent",
  tool: "Tool",
  user: "User",
  tenant: "Tenant",
  environment: "Environment",
  request_id: "Request",
  type: "Event",
  outcome: "Outcome",
  tier: "Tier",
  status: "Status",
  rule: "Rule",
  runtime: "Runtime",
  sensitive: "Sensitive",
  from: "From",
  to: "Until",
};

type Name = keyof typeof LABELS;
export type Filters = Record<Name, string>;

const NAMES = Object.keys(LABELS) as Name[];
const IN_PANEL = NAMES.filter((name) => name !== "text");
export const NO_FILTERS = Object.fromEntries(NAMES.map((name) => [name, ""])) as Filters;

const CHOICES: Partial<Record<Name, Record<string, { label: string }>>> = {
  type: KINDS,
  outcome: { allow: { label: "Allowed" }, approval: { label: "Needs approval" }, deny: { label: "Denied" } },
  tier: tierLooks,
  sensitive: { true: { label: "Only sensitive calls" } },
};

const STATUSES = ["ok", "error", "timeout", "approved", "edited", "rejected", "refused"];

const isTime = (name: Name) => name === "from" || name === "to";

type SearchFiltersProps = { filters: Filters; onChange: (changes: Partial<Filters>) => void; children: ReactNode };

export function SearchFilters({ filters, onChange, children }: SearchFiltersProps) {
  const [isOpen, setOpen] = useState(false);
  const known: Partial<Record<Name, string[]>> = {
    agent: useAgentNames(),
    environment: useEnvironments(),
    status: STATUSES,
  };
  const active = IN_PANEL.filter((name) => filters[name]);

  function apply(values: FormData) {
    const changes = IN_PANEL.map((name) => {
      const value = textOf(values, name).trim();
      return [name, value && isTime(name) ? new Date(value).toISOString() : value];
    });
    onChange(Object.fromEntries(changes));
    setOpen(false);
  }

  return (
    <div className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center gap-2">
        <Form
          className="min-w-0 flex-1 basis-72"
          onSubmit={(values) => onChange({ text: textOf(values, "text").trim() })}
        >
          <SearchInput
            key={filters.text}
            name="text"
            aria-label="Search the text of events"
            placeholder="Search arguments, reasons and results"
            maxLength={500}
            defaultValue={filters.text}
            onChange={({ target }) => target.value === "" && onChange({ text: "" })}
          />
        </Form>
        <Button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <SlidersHorizontal />
          Filter
        </Button>
        {children}
      </div>
      {isOpen && (
        <Card className="p-4">
          <Form key={JSON.stringify(filters)} onSubmit={apply} className="grid grid-cols-2 gap-3 lg:grid-cols-4">
            {IN_PANEL.map((name) => (
              <div key={name} className={isTime(name) ? "max-md:col-span-2" : undefined}>
                <Field label={LABELS[name]}>
                  <Control name={name} value={filters[name]} known={known[name]} />
                </Field>
              </div>
            ))}
            <Button type="submit" variant="primary" className="self-end max-md:col-span-2">
              Apply
            </Button>
          </Form>
        </Card>
      )}
      {active.length > 0 && (
        <ul aria-label="Filters in use" className="flex flex-wrap gap-2">
          {active.map((name) => (
            <li key={name} className="min-w-0">
              <Button
                size="sm"
                title="Remove this filter"
                className="max-w-full"
                onClick={() => onChange({ [name]: "" })}
              >
                <span className="text-muted">{LABELS[name]}</span>{" "}
                <VisibleText text={shown(name, filters[name])} className="truncate whitespace-nowrap" />
                <X />
              </Button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function shown(name: Name, value: string): string {
  return isTime(name) && Date.parse(value) ? formatDateTime(value) : (CHOICES[name]?.[value]?.label ?? value);
}

function Control({ name, value, known }: { name: Name; value: string; known?: string[] }) {
  const list = useId();
  const choices = CHOICES[name];
  if (isTime(name)) return <Input name={name} type="datetime-local" step={1} defaultValue={asLocal(value)} />;
  if (!choices) {
    return (
      <>
        <Input
          name={name}
          defaultValue={value}
          list={known && list}
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
        />
        {known && <Suggestions id={list} values={known} />}
      </>
    );
  }
  return (
    <Select name={name} defaultValue={value}>
      <option value="">Any</option>
      {Object.entries(choices).map(([choice, { label }]) => (
        <option key={choice} value={choice}>
          {label}
        </option>
      ))}
    </Select>
  );
}

function asLocal(time: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return "";
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}
