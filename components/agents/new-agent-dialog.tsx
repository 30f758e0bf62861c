"use client";

import { useRouter } from "next/navigation";
import { useEnvironments } from "@/components/api/environments";
import { fieldErrors } from "@/components/api/field-errors";
import { starterPolicy } from "@/components/connect/starter";
import { ErrorCallout } from "@/components/ui/callout";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { Input, Select } from "@/components/ui/input";
import { studioPath } from "./paths";
import { useBeginAgent } from "./queries";

export function NewAgentDialog({ onClose }: { onClose: () => void }) {
  const router = useRouter();
  const environments = useEnvironments();
  const begin = useBeginAgent();
  const { fields, rest } = fieldErrors(begin.error, "agent");

  function submit(values: FormData) {
    const agent = textOf(values, "agent").trim();
    const environment = textOf(values, "environment");
    begin.mutate(
      { agent, environment, source: starterPolicy(agent) },
      { onSuccess: () => router.push(studioPath(agent, { env: environment })) },
    );
  }

  return (
    <Dialog
      open
      onOpenChange={onClose}
      title="New agent"
      description="It begins as a draft. Nothing is allowed until you publish."
      onSubmit={submit}
      footer={<DialogActions submit="Create draft" pending={begin.isPending || begin.isSuccess} />}
    >
      <div className="flex flex-col gap-4">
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
          <Select name="environment">
            {environments.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
        <ErrorCallout error={rest} />
      </div>
    </Dialog>
  );
}
