"use client";

import { useRouter } from "next/navigation";
import { EnvironmentSelect } from "@/components/api/environment-select";
import { fieldErrors } from "@/components/api/field-errors";
import { Field, FieldGroup } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { writePolicy } from "@/lib/policy/editing/write";
import { TEMPLATES } from "@/lib/policy/templates";
import { studioPath } from "./paths";
import { useBeginAgent } from "./queries";

const BLANK = {
  id: "blank",
  title: "Blank",
  description: "Allows nothing until you add to it",
  source: (agent: string) => writePolicy({ agent }),
};
const STARTS = [BLANK, ...TEMPLATES];

export function NewAgentDialog({ onClose }: { onClose: () => void }) {
  const router = useRouter();
  const begin = useBeginAgent();
  const { fields, rest } = fieldErrors(begin.error, "agent");

  function submit(values: FormData) {
    const agent = textOf(values, "agent").trim();
    const environment = textOf(values, "environment");
    const start = STARTS.find(({ id }) => id === textOf(values, "start")) ?? BLANK;
    begin.mutate(
      { agent, environment, source: start.source(agent) },
      { onSuccess: () => router.push(studioPath(agent, { env: environment })) },
    );
  }

  return (
    <FormDialog
      onClose={onClose}
      title="New agent"
      description="It begins as a draft. Nothing is allowed until you publish."
      onSubmit={submit}
      submit="Create draft"
      pending={begin.isPending || begin.isSuccess}
      error={rest}
    >
      <Field label="Name" hint="The name that its program gives, such as support." error={fields.agent}>
        <Input
          name="agent"
          required
          pattern="\s*[\p{L}\p{N}].*"
          maxLength={100}
          autoComplete="off"
          autoCapitalize="none"
        />
      </Field>
      <Field label="Environment">
        <EnvironmentSelect />
      </Field>
      <FieldGroup label="Start from">
        <div className="divide-y rounded-lg border">
          {STARTS.map(({ id, title, description }) => (
            <label
              key={id}
              className="flex cursor-pointer gap-2.5 px-3 py-2 first:rounded-t-lg last:rounded-b-lg has-checked:bg-accent-soft"
            >
              <input
                type="radio"
                name="start"
                value={id}
                defaultChecked={id === BLANK.id}
                className="mt-0.5 size-4 shrink-0 accent-accent-solid"
              />
              <span>
                <span className="font-medium">{title}</span>
                <span className="block text-muted text-xs">{description}</span>
              </span>
            </label>
          ))}
        </div>
      </FieldGroup>
    </FormDialog>
  );
}
