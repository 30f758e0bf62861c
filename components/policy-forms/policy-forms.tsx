"use client";

import { useState } from "react";
import type { AgentDraft } from "@/components/agents/draft/use-draft";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { cn } from "@/components/ui/cn";
import { isObject, type JsonObject } from "@/lib/policy/json";
import { tables } from "@/lib/policy/schema/tables";
import { Disclosure } from "./controls/disclosure";
import { ProblemCount, Problems } from "./controls/problems";
import { TypingPause } from "./controls/typed-text";
import { labelFor, objectIn } from "./controls/values";
import { SchemaField } from "./schema/schema-field";
import { choicesOf, isText, POLICY_KEYS } from "./schema/shapes";
import { schemaOfKey } from "./schema/tailor";
import { Unset } from "./schema/value-fields";
import { TestsForm } from "./tests-form";
import { ToolsForm } from "./tools-form";

const TYPING_PAUSE_MS = 300;

/** For any other key, being there at all may mean something. */
const SAME_WHEN_EMPTY = [
  ...Object.keys(tables),
  "skills",
  "tasks",
  "budgets",
  "filters",
  "approvals",
  "limits",
  "breaker",
];
const isEmpty = (value: unknown) => isObject(value) && Object.keys(value).length === 0;

const LEADING: Record<string, string[]> = {
  Tools: ["tools"],
  Instructions: ["instructions"],
  Skills: ["skills"],
  "Files it may read": ["read"],
  "Files it may write": ["write"],
  "Files it may overwrite": ["overwrite"],
  Commands: ["commands"],
  Hosts: ["hosts"],
  "SQL tables": ["tables"],
};
const TRAILING: Record<string, string[]> = { "Task types": ["tasks"], Tests: ["tests"] };

/** Every other key of the format has a section of its own or, if it is a single value, a field under General. */
function sections(): [title: string, keys: string[]][] {
  const placed = ["agent", ...Object.values({ ...LEADING, ...TRAILING }).flat()];
  const others = Object.entries(POLICY_KEYS).filter(([key]) => !placed.includes(key));
  const general = others.filter(([, schema]) => isText(schema) || choicesOf(schema)).map(([key]) => key);
  const groups = others.filter(([key]) => !general.includes(key)).map(([key]) => [labelFor(key), [key]]);
  return Object.entries({ General: general, ...LEADING, ...Object.fromEntries(groups), ...TRAILING });
}
const SECTIONS = sections();

export function PolicyForms({ draft }: { draft: AgentDraft }) {
  // While the YAML is half typed, the forms show what it last said.
  const [policy, setPolicy] = useState(draft.value ?? {});
  if (draft.value && draft.value !== policy) setPolicy(draft.value);
  const isLocked = draft.readOnly || !draft.value;

  return (
    <Problems value={draft.problems}>
      <TypingPause value={TYPING_PAUSE_MS}>
        <section
          aria-label="Policy forms"
          className={cn("flex min-w-0 flex-col gap-2", draft.readOnly && "for-reading")}
        >
          {!draft.value && (
            <Callout tone="warning" title="The YAML has a syntax error">
              The forms work again once it is corrected.
            </Callout>
          )}
          {SECTIONS.map(([title, keys]) => (
            <Disclosure
              key={title}
              title={title}
              defaultOpen={title === "Tools"}
              className="bg-surface shadow-card"
              aside={
                <>
                  <ProblemCount under={keys.map((key) => [key])} />
                  <Extent keys={keys} policy={policy} />
                </>
              }
            >
              {/* Whoever may only read the tools can still search them, so that form locks its own parts. */}
              <fieldset disabled={isLocked && title !== "Tools"} className="flex min-w-0 flex-col gap-4">
                {keys.map((key) => (
                  <KeyForm
                    key={key}
                    name={key}
                    draft={{ ...draft, value: policy, readOnly: isLocked }}
                    alone={keys.length === 1}
                  />
                ))}
              </fieldset>
            </Disclosure>
          ))}
        </section>
      </TypingPause>
    </Problems>
  );
}

function Extent({ keys, policy }: { keys: string[]; policy: JsonObject }) {
  const [key = ""] = keys;
  if (keys.every((one) => policy[one] === undefined)) return null;
  const members = typeof policy[key] === "object" ? Object.values(policy[key] ?? {}) : [];
  if (key in tables) return <Badge>{members.filter(Array.isArray).flat().length}</Badge>;
  return <Badge>{["tools", "skills", "budgets", "tasks", "tests"].includes(key) ? members.length : "Set"}</Badge>;
}

function KeyForm({ name, draft, alone }: { name: string; draft: AgentDraft; alone: boolean }) {
  const policy = objectIn(draft.value);
  const schema = schemaOfKey(name, policy);
  const path = [name];

  function change(next: unknown) {
    const value = name in tables ? withoutEmptyLists(next) : next;
    const isUnset = value === undefined || (isEmpty(value) && SAME_WHEN_EMPTY.includes(name));
    draft.edit([isUnset ? { op: "remove", path } : { op: "set", path, value }]);
  }

  const label = typeof schema.title === "string" ? schema.title : labelFor(name);
  return (
    <>
      {alone && !isText(schema) && name !== "overwrite" && (
        <p className="text-muted text-xs">{String(schema.description ?? "")}</p>
      )}
      {name === "tools" && <ToolsForm draft={draft} />}
      {name === "tests" && <TestsForm policy={policy} onChange={change} />}
      {name !== "tools" && name !== "tests" && (
        <SchemaField bare schema={schema} label={label} at={path} value={policy[name]} onChange={change} />
      )}
      {isEmpty(policy[name]) && !draft.readOnly && <Unset what={label} onClick={() => change(undefined)} />}
    </>
  );
}

function withoutEmptyLists(table: unknown): JsonObject {
  return Object.fromEntries(
    Object.entries(objectIn(table)).filter(([, list]) => !Array.isArray(list) || list.length > 0),
  );
}
