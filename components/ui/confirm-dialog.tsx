"use client";

import { useState } from "react";
import { Button } from "./button";
import { ErrorCallout } from "./callout";
import { Dialog, type DialogProps } from "./dialog";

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
      footer={
        <>
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} pending={pending}>
            {confirmLabel}
          </Button>
        </>
      }
    >
      {children}
      <ErrorCallout error={error} className="not-first:mt-4" />
    </Dialog>
  );
}
