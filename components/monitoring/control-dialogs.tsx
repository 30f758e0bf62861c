import { useState } from "react";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { Input, Select } from "@/components/ui/input";
import { toast } from "@/components/ui/toast";
import { VisibleText } from "@/components/ui/visible-text";
import { compareNames } from "@/lib/contracts/compare-names";
import { type BreakerLevel, type Caller, LEVEL_EFFECTS } from "@/lib/contracts/controls";
import { useSetLevel } from "./queries";

const CALLERS = {
  "": "All of its callers",
  user: "One user",
  tenant: "One tenant",
  runtime: "One runtime",
  request_id: "One task",
};
const ID_LABELS = { user: "User", tenant: "Tenant", runtime: "Runtime id", request_id: "The task's request_id" };
const EVERY_AGENT = "*";
const LEVELS = [1, 2, 3] as const;

function Reason() {
  return (
    <Field label="Reason (optional)">
      <Input name="reason" maxLength={1000} autoComplete="off" />
    </Field>
  );
}

type SetLevelProps = {
  environment: string;
  agents: string[];
  runtime?: { id: string; name: string };
  onClose: () => void;
};

export function SetLevelDialog({ environment, agents, runtime, onClose }: SetLevelProps) {
  const setLevel = useSetLevel();
  const [field, setField] = useState<keyof typeof CALLERS>(runtime ? "runtime" : "");
  return (
    <ConfirmDialog
      open
      danger
      onOpenChange={onClose}
      title={runtime ? <VisibleText text={`Restrict ${runtime.name}`} /> : `Restrict an agent in ${environment}`}
      description="It holds until an admin restores it."
      confirmLabel="Restrict"
      onConfirm={async (values) => {
        const agent = textOf(values, "agent");
        const scope = {
          agent: agent === EVERY_AGENT ? undefined : agent,
          ...(field && { [field]: runtime?.id ?? textOf(values, "id").trim() }),
        };
        const level = Number(values.get("level")) as BreakerLevel;
        await setLevel.mutateAsync({ environment, scope, level, reason: textOf(values, "reason") });
        toast.success(`Level ${level} is set.`);
      }}
    >
      <div className="flex flex-col gap-4">
        <Field label="Agent">
          <Select name="agent" required defaultValue={runtime && agents.length !== 1 ? EVERY_AGENT : undefined}>
            {agents.length !== 1 && <option value="">Choose…</option>}
            {agents.toSorted(compareNames).map((name) => (
              <option key={name}>{name}</option>
            ))}
            {agents.length !== 1 && <option value={EVERY_AGENT}>Every agent</option>}
          </Select>
        </Field>
        {!runtime && (
          <Field label="Applies to">
            <Select value={field} onChange={({ target }) => setField(target.value as typeof field)}>
              {Object.entries(CALLERS).map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
        )}
        {field && !runtime && (
          <Field key={field} label={ID_LABELS[field]}>
            <Input name="id" required maxLength={200} autoComplete="off" autoCapitalize="off" />
          </Field>
        )}
        <Field label="Level">
          <Select name="level" defaultValue={3}>
            {LEVELS.map((level) => (
              <option key={level} value={level}>
                {level}: {LEVEL_EFFECTS[level]}
              </option>
            ))}
          </Select>
        </Field>
        <Reason />
      </div>
    </ConfirmDialog>
  );
}

type StopProps = { environment?: string; scope: Partial<Caller>; onClose: () => void };

function stopWords({ environment, scope }: Omit<StopProps, "onClose">): [what: string, whose: string] {
  if (scope.request_id) return ["this task", "this task"];
  if (scope.agent) return ["this agent", `${scope.agent} in ${environment}`];
  return ["everything", "every agent, in every environment,"];
}

/** Stops one task, one agent, or with an empty scope everything. */
export function StopDialog({ environment, scope, onClose }: StopProps) {
  const setLevel = useSetLevel();
  const [what, whose] = stopWords({ environment, scope });
  return (
    <ConfirmDialog
      open
      danger
      onOpenChange={onClose}
      title={`Stop ${what}?`}
      description={`Each further call of ${whose} is denied until an admin restores it. Calls that are running finish.`}
      confirmLabel={`Stop ${what}`}
      onConfirm={async (values) => {
        await setLevel.mutateAsync({ environment, scope, level: 3, reason: textOf(values, "reason") });
        toast.success(`Stopped ${what}.`);
      }}
    >
      <Reason />
    </ConfirmDialog>
  );
}
