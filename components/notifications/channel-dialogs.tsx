import { useState } from "react";
import { fieldErrors } from "@/components/api/field-errors";
import { SecretDialog } from "@/components/settings/secret-dialog";
import { Checkbox } from "@/components/ui/checkbox";
import { Field, FieldGroup } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input, Select } from "@/components/ui/input";
import { NOTICE_KINDS, NOTICE_LABELS, type NoticeKind } from "@/lib/contracts/notice-kinds";
import type { Channel, ChannelType } from "@/lib/contracts/notifications";
import { chosenSettings, SETTINGS_FIELDS, SettingsFields } from "./channel-settings";
import { CHANNEL_LABELS } from "./labels";
import { useAddChannel, useUpdateChannel } from "./queries";

const USUAL_KINDS = NOTICE_KINDS.filter((kind) => kind !== "approval.answered");

const nameAndKinds = (values: FormData) => ({
  name: textOf(values, "name"),
  kinds: values.getAll("kinds") as NoticeKind[],
});

export function NewChannelDialog({ onClose }: { onClose: () => void }) {
  const [type, setType] = useState<ChannelType>("slack");
  const add = useAddChannel();
  const { fields, rest } = fieldErrors(add.error, "name", "kinds", ...SETTINGS_FIELDS);

  if (add.data?.secret) {
    return (
      <SecretDialog title="Webhook added" label="signing secret" secret={add.data.secret} onClose={onClose}>
        Your receiver checks each message's signature with this secret.
      </SecretDialog>
    );
  }
  return (
    <FormDialog
      onClose={onClose}
      title="Add a channel"
      description="Addresses and passwords are stored encrypted, and not shown again."
      submit="Add"
      pending={add.isPending}
      error={rest}
      onSubmit={(values) =>
        add.mutate(
          { ...nameAndKinds(values), settings: chosenSettings(type, values) },
          { onSuccess: ({ secret }) => secret || onClose() },
        )
      }
    >
      <div className="grid gap-3 md:grid-cols-2">
        <Field label="Type">
          <Select value={type} onChange={(event) => setType(event.target.value as ChannelType)}>
            {Object.entries(CHANNEL_LABELS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Name" error={fields.name}>
          <Input name="name" required placeholder="Approvers" />
        </Field>
      </div>
      <SettingsFields type={type} errors={fields} />
      <KindsField chosen={USUAL_KINDS} error={fields.kinds} />
    </FormDialog>
  );
}

export function EditChannelDialog({ channel, onClose }: { channel: Channel; onClose: () => void }) {
  const update = useUpdateChannel(channel.id);
  const { fields, rest } = fieldErrors(update.error, "name", "kinds");
  return (
    <FormDialog
      onClose={onClose}
      title={`Edit ${channel.name}`}
      description="To change its address or password, add a new channel and remove this one."
      submit="Save"
      pending={update.isPending}
      error={rest}
      onSubmit={(values) =>
        update.mutate({ ...nameAndKinds(values), enabled: values.has("enabled") }, { onSuccess: onClose })
      }
    >
      <Field label="Name" error={fields.name}>
        <Input name="name" required defaultValue={channel.name} />
      </Field>
      <Checkbox name="enabled" label="Send through this channel" defaultChecked={channel.enabled} />
      <KindsField chosen={channel.kinds} error={fields.kinds} />
    </FormDialog>
  );
}

function KindsField({ chosen, error }: { chosen: NoticeKind[]; error?: string }) {
  return (
    <FieldGroup label="Notices" error={error}>
      <div className="grid grid-cols-2 gap-x-3 md:gap-y-2">
        {NOTICE_KINDS.map((kind) => (
          <Checkbox
            key={kind}
            name="kinds"
            value={kind}
            label={NOTICE_LABELS[kind]}
            defaultChecked={chosen.includes(kind)}
          />
        ))}
      </div>
    </FieldGroup>
  );
}
