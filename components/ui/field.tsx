"use client";

import { createContext, type ReactNode, use, useId } from "react";
import { cn } from "./cn";

type ControlProps = { id?: string; "aria-describedby"?: string; "aria-invalid"?: true };

const FieldContext = createContext<ControlProps>({});

/** The attributes that tie a control to the label, hint and error of the Field around it. */
export function useFieldControl(): ControlProps {
  return use(FieldContext);
}

type FieldProps = { label: ReactNode; hint?: ReactNode; error?: ReactNode; className?: string; children: ReactNode };

export function Field({ label, hint, error, className, children }: FieldProps) {
  const id = useId();
  const describedBy = [error && `${id}-error`, hint && `${id}-hint`].filter(Boolean).join(" ") || undefined;
  return (
    <div className={cn("flex min-w-0 flex-col gap-1.5", className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <FieldContext value={{ id, "aria-describedby": describedBy, "aria-invalid": error ? true : undefined }}>
        {children}
      </FieldContext>
      {error && (
        <p id={`${id}-error`} role="alert" className="text-deny text-xs">
          {error}
        </p>
      )}
      {hint && (
        <p id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

/** A Field for several checkboxes, each with a label of its own. */
export function FieldGroup({ label, error, children }: Pick<FieldProps, "label" | "error" | "children">) {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">{label}</legend>
      {children}
      {error && (
        <p role="alert" className="mt-1.5 text-deny text-xs">
          {error}
        </p>
      )}
    </fieldset>
  );
}
