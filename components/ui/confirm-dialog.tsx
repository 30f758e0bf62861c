"use client";

import { useState } from "react";
import { ErrorCallout } from "./callout";
import { Dialog, DialogActions, type DialogProps } from "./dialog";

type ConfirmDialogProps = Omit<DialogProps, "footer" | "onSubmit"> & {
  confirmLabel: string;
  danger?: boolean;
  /** The dialog closes once this resolves, and shows the error if it rejects. */
  onConfirm: (values: FormData) => unknown;
};

export function ConfirmDialog({
  confirmLabel,
  danger,
  onConfirm,
  onOpenChange,
  children,
  ...props
}: ConfirmDialogProps) {
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<unknown>();

  function close() {
    setError(undefined);
    onOpenChange(false);
  }

  async function confirm(values: FormData) {
    setPending(true);
    try {
      await onConfirm(values);
      close();
    } catch (failure) {
      setError(failure);
    } finally {
      setPending(false);
    }
  }

  return (
    <Dialog
      {...props}
      onOpenChange={close}
      onSubmit={confirm}
      footer={<DialogActions submit={confirmLabel} danger={danger} pending={pending} />}
    >
      {children}
      <ErrorCallout error={error} className="not-first:mt-4" />
    </Dialog>
  );
}
