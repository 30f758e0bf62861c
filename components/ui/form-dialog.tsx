"use client";
import { ErrorCallout } from "./callout";
import { Dialog, DialogActions, type DialogProps } from "./dialog";

type FormDialogProps = Pick<DialogProps, "title" | "description" | "children"> & {
  /** The words on its main button. */
  submit: string;
  danger?: boolean;
  pending?: boolean;
  /** Whatever went wrong that belongs beside no field. */
  error?: unknown;
  onSubmit: (values: FormData) => void;
  onClose: () => void;
};

/** A column of fields, with Cancel and one action. */
export function FormDialog({ submit, danger, pending, error, onClose, children, ...props }: FormDialogProps) {
  return (
    <Dialog
      open
      onOpenChange={onClose}
      footer={<DialogActions submit={submit} danger={danger} pending={pending} />}
      {...props}
    >
      <div className="flex flex-col gap-4">
        {children}
        <ErrorCallout error={error} />
      </div>
    </Dialog>
  );
}
