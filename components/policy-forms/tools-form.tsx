"use client";

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { AgentDraft } from "@/components/agents/draft/use-draft";
import { api } from "@/components/api/client";
import { useCatalogue } from "@/components/catalogue/queries";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { FieldGroup } from "@/components/ui/field";
import { SearchInput } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import { searchFor } from "@/components/ui/search";
import { useFirstFew } from "@/components/ui/use-first-few";
import { VisibleText } from "@/components/ui/visible-text";
import { summariseGrant, withGrant } from "@/lib/policy/grants";
import type { JsonObject } from "@/lib/policy/json";
import { BUILT_IN_TOOLS, builtInTool } from "@/lib/policy/tools/built-in";
import { Disclosure } from "./controls/disclosure";
import { Adder } from "./controls/lists";
import { ProblemCount, ProblemText, useProblem } from "./controls/problems";
import { objectIn, withKey } from "./controls/values";
import { GrantBadge } from "./grants/grant-badge";
import { GrantEditor, inputIn } from "./grants/grant-editor";
import { KindsEditor } from "./grants/kinds-editor";
import { InputForm } from "./input-form";
import { SchemaField } from "./schema/schema-field";
import { POLICY_KEYS, propertiesOf } from "./schema/shapes";

const SHOWN_AT_FIRST = 12;
const WITH_OWN_FORM = ["require", "tier", "rules", "input", "kinds"];
const TITLES: Record<string, string> = { after: "Only after another tool", extra_args: "Undeclared arguments" };
const otherKeys = Object.entries(propertiesOf(POLICY_KEYS.tools?.additionalProperties))
  .filter(([key]) => !WITH_OWN_FORM.includes(key))
  .map(([key, schema]) => [
    key,
    { ...(key === "output" ? { description: schema.description } : schema), title: TITLES[key] },
  ]);
const SETTINGS = { type: "object", properties: Object.fromEntries(otherKeys) };

export function ToolsForm({ draft }: { draft: AgentDraft }) {
  const { agent, environment } = draft;
  const tools = objectIn(draft.value?.tools);
  const catalogue = useCatalogue().data?.items ?? [];
  const [added, setAdded] = useState<string>();
  const [query, setQuery] = useState("");
  const set = (tool: string, value: JsonObject) => draft.edit([{ op: "set", path: ["tools", tool], value }]);

  const add = useMutation({
    async mutationFn(names: string[]) {
      for (const tool of names.filter((name) => !Object.hasOwn(tools, name))) {
        const { entry } = await api("GET /api/v1/matrix/cell", { query: { environment, agent, tool } });
        if (!entry && catalogue.some(({ name }) => name === tool)) {
          throw new Error(`${tool} is not accepted in the catalogue. Review it under Tools first.`);
        }
        setAdded(tool);
        set(tool, withGrant(entry ?? {}, { tier: "medium" }));
      }
    },
  });
  const names = Object.keys(tools);
  const finds = searchFor(query);
  const [first, more] = useFirstFew(
    names.filter((name) => finds(name)),
    SHOWN_AT_FIRST,
    100,
  );
  // What was just added, and what has a problem, never hides in the rest.
  const pinned = [added, ...draft.problems.map(({ path }) => path[0] === "tools" && path[1])];
  const wanted = new Set([...first, ...pinned]);
  const shown = Object.entries(tools).filter(([name]) => wanted.has(name));
  const accepted = catalogue.filter(({ state }) => state === "accepted" || state === "changed");
  const known = new Set([...accepted.map(({ name }) => name), ...Object.keys(BUILT_IN_TOOLS)]);

  return (
    <div className="flex flex-col gap-2">
      {(query || names.length > SHOWN_AT_FIRST) && (
        <SearchInput
          aria-label="Search its tools"
          placeholder="Search its tools"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
      )}
      <div className="rounded-lg border empty:hidden">
        {shown.map(([tool, entry]) => (
          <Disclosure
            key={tool}
            className="rounded-none border-x-0 border-b-0 first:border-t-0"
            title={<VisibleText text={tool} className="font-mono" />}
            defaultOpen={tool === added}
            aside={
              <>
                <ProblemCount under={[["tools", tool]]} />
                <GrantBadge grant={summariseGrant(objectIn(entry))} />
              </>
            }
          >
            <fieldset disabled={draft.readOnly} className="flex min-w-0 flex-col gap-4">
              <ToolForm tool={tool} entry={objectIn(entry)} onChange={(next) => set(tool, next)} />
              <Button
                size="sm"
                className="self-start"
                onClick={() => draft.edit([{ op: "remove", path: ["tools", tool] }])}
              >
                Remove this tool
              </Button>
            </fieldset>
          </Disclosure>
        ))}
        {more}
      </div>
      {query && shown.length === 0 && <p className="text-muted">No tools match.</p>}
      <fieldset disabled={draft.readOnly} className="min-w-0">
        <Adder
          label="Tool to add"
          placeholder="Tool name"
          action="Add tool"
          pending={add.isPending}
          suggestions={[...known].filter((name) => !Object.hasOwn(tools, name))}
          onAdd={add.mutate}
        />
      </fieldset>
      <ErrorCallout error={add.error} />
      <p className="text-muted text-xs">
        Built-in tools and those in{" "}
        <Link href="/tools" className="link">
          the catalogue
        </Link>{" "}
        come with their arguments.
      </p>
    </div>
  );
}

function ToolForm({
  tool,
  entry,
  onChange,
}: {
  tool: string;
  entry: JsonObject;
  onChange: (next: JsonObject) => void;
}) {
  const at = ["tools", tool];
  const isBuiltIn = entry.input === undefined && builtInTool(tool) !== undefined;
  const kindsProblem = useProblem([...at, "kinds"]);
  return (
    <>
      <ProblemText>{useProblem(at, { exactly: true })}</ProblemText>
      <GrantEditor tool={tool} entry={entry} onChange={(grant) => onChange(withGrant(entry, grant))} />
      <div className="flex flex-col gap-2">
        {!isBuiltIn && (
          <Disclosure
            title="Arguments"
            aside={
              <ProblemCount
                under={[
                  [...at, "input"],
                  [...at, "kinds"],
                ]}
              />
            }
          >
            <InputForm
              at={[...at, "input"]}
              input={entry.input}
              onChange={(next) => onChange(withKey(entry, "input", next))}
            />
            <FieldGroup label="What they name" error={kindsProblem}>
              <KindsEditor
                input={inputIn(tool, entry)}
                kinds={objectIn(entry.kinds)}
                onChange={(kinds) =>
                  onChange(withKey(entry, "kinds", Object.keys(kinds).length > 0 ? kinds : undefined))
                }
              />
            </FieldGroup>
          </Disclosure>
        )}
        <Disclosure title="More settings">
          <SchemaField
            bare
            schema={SETTINGS}
            label={tool}
            at={at}
            value={entry}
            onChange={(next) => onChange(objectIn(next))}
          />
        </Disclosure>
      </div>
    </>
  );
}
