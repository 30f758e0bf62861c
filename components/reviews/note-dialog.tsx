import type { ReactNode } from "react";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { Textarea } from "@/components/ui/input";

type NoteDialogProps = {
  title: string;
  description: ReactNode;
  confirmLabel: string;
  /** Only an acceptance can do without a note. */
  isAcceptance?: boolean;
  onConfirm: (note: string) => unknown;
  onClose: () => void;
};

export function NoteDialog({ isAcceptance, onConfirm, onClose, ...props }: NoteDialogProps) {
  return (
    <ConfirmDialog
      {...props}
      open
      danger={!isAcceptance}
      onOpenChange={onClose}
      onConfirm={(values) => onConfirm(textOf(values, "note"))}
    >
      <Field label={isAcceptance ? "Note (optional)" : "Note"} hint="It goes on the request's timeline.">
        <Textarea name="note" rows={3} maxLength={2000} required={!isAcceptance} />
      </Field>
    </ConfirmDialog>
  );
}
