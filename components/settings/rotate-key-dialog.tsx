import { Code } from "@/components/ui/code-block";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Select } from "@/components/ui/input";
import type { KeySummary } from "@/lib/contracts/access";
import { type KeyKind, useRotateKey } from "./queries";
import { SecretDialog } from "./secret-dialog";

type RotateKeyDialogProps = { kind: KeyKind; summary: KeySummary; onClose: () => void };

export function RotateKeyDialog({ kind, summary, onClose }: RotateKeyDialogProps) {
  const rotate = useRotateKey(kind, summary.id);

  if (rotate.data) {
    return (
      <SecretDialog title={`${summary.name} is rotated`} label="key" secret={rotate.data.key} onClose={onClose}>
        Set it as <Code>GATEHOUSE_KEY</Code> wherever the old one is used.
      </SecretDialog>
    );
  }
  return (
    <FormDialog
      onClose={onClose}
      title={`Rotate ${summary.name}`}
      description="You get a new one that may do the same."
      submit="Rotate"
      pending={rotate.isPending}
      error={rotate.error}
      onSubmit={(values) => rotate.mutate(Number(textOf(values, "overlap")))}
    >
      <Field label="The old one stops working">
        <Select name="overlap" defaultValue={24}>
          <option value={0}>At once</option>
          <option value={1}>In an hour</option>
          <option value={24}>In a day</option>
          <option value={168}>In a week</option>
        </Select>
      </Field>
    </FormDialog>
  );
}
