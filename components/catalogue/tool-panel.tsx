"use client";

import { useState } from "react";
import { useCan } from "@/components/api/viewer";
import { Disclosure } from "@/components/policy-forms/controls/disclosure";
import { KindsEditor } from "@/components/policy-forms/grants/kinds-editor";
import { Badge } from "@/components/ui/badge";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { cn } from "@/components/ui/cn";
import { CodeBlock } from "@/components/ui/code-block";
import { DialogActions, Sheet } from "@/components/ui/dialog";
import { Field, FieldGroup } from "@/components/ui/field";
import { Input, Select } from "@/components/ui/input";
import { QueryState } from "@/components/ui/query-state";
import { VisibleText } from "@/components/ui/visible-text";
import type { ToolDetail, Triage } from "@/lib/contracts/catalogue";
import { DefinitionDiff } from "./definition-diff";
import { senderOf, TRIAGE_WORDS } from "./labels";
import { useDescribeTools, useTool } from "./queries";
import { ReviewButtons } from "./review-buttons";

type Changes = Partial<Pick<ToolDetail, "group" | "sensitive" | "triage" | "kinds">>;

export function ToolPanel({ name, onClose }: { name: string; onClose: () => void }) {
  const query = useTool(name);
  const describe = useDescribeTools();
  const canWrite = useCan("agents.write");
  // Only what was touched is sent, so that someone else's change to the rest stands.
  const [changes, setChanges] = useState<Changes>({});
  const toConfirm = query.data?.kinds_confirmed === false ? query.data.kinds : undefined;

  function save() {
    const group = changes.group === undefined ? undefined : changes.group?.trim() || null;
    describe.mutate({ names: [name], kinds: toConfirm, ...changes, group }, { onSuccess: onClose });
  }

  return (
    <Sheet
      open
      onOpenChange={onClose}
      title={<VisibleText text={name} className="font-mono" />}
      className="md:max-w-2xl"
      onSubmit={canWrite ? save : undefined}
      footer={
        canWrite &&
        query.data && <DialogActions submit={toConfirm ? "Confirm and save" : "Save"} pending={describe.isPending} />
      }
    >
      <QueryState query={query}>
        {(tool) => (
          <fieldset disabled={!canWrite} className={cn("flex min-w-0 flex-col gap-4", !canWrite && "for-reading")}>
            <ToolFields tool={{ ...tool, ...changes }} onChange={(next) => setChanges({ ...changes, ...next })} />
            <ErrorCallout error={describe.error} />
          </fieldset>
        )}
      </QueryState>
    </Sheet>
  );
}

function ToolFields({ tool, onChange }: { tool: ToolDetail; onChange: (changes: Changes) => void }) {
  const { accepted, pending } = tool;
  const definition = accepted ?? pending;
  const review = (
    <div className="flex gap-2">
      <ReviewButtons tool={tool} />
    </div>
  );
  if (!definition) return <Callout title="This tool was rejected">Import it again to review it once more.</Callout>;
  return (
    <>
      {pending && (
        <Callout
          tone="warning"
          title={accepted ? "A change waits for review" : "New, and waiting for review"}
          action={review}
        >
          {senderOf(tool)}.
        </Callout>
      )}
      {accepted && pending && <DefinitionDiff before={accepted} after={pending} />}
      {definition.description && <VisibleText text={definition.description} className="text-muted" />}
      <div className="grid gap-4 md:grid-cols-2">
        <Field label="Group">
          <Input
            maxLength={100}
            value={tool.group ?? ""}
            onChange={({ target }) => onChange({ group: target.value })}
          />
        </Field>
        <Field label="Triage">
          <Select
            value={tool.triage ?? ""}
            onChange={({ target }) => onChange({ triage: (target.value as Triage) || null })}
          >
            <option value="">Not triaged</option>
            {Object.entries(TRIAGE_WORDS).map(([triage, words]) => (
              <option key={triage} value={triage}>
                {words}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <Checkbox
        label="Sensitive"
        hint="The breaker takes it away first, and it needs approval after a task has read flagged content."
        checked={tool.sensitive}
        onChange={({ target }) => onChange({ sensitive: target.checked })}
      />
      <FieldGroup
        label={
          <>
            Arguments{" "}
            <Badge tone={tool.kinds_confirmed ? "success" : "accent"}>
              Kinds {tool.kinds_confirmed ? "confirmed" : "suggested"}
            </Badge>
          </>
        }
      >
        <p className="mb-2 text-muted text-xs">
          An argument that names a file, command or URL must also pass the agent's list of those. Kinds, group and
          sensitivity are copied into a policy when the tool is granted.
        </p>
        <KindsEditor input={definition.input} kinds={tool.kinds} onChange={(kinds) => onChange({ kinds } as Changes)} />
      </FieldGroup>
      <Disclosure title="Schema">
        <CodeBlock label="Input schema" code={JSON.stringify(definition.input, null, 2)} />
      </Disclosure>
    </>
  );
}
