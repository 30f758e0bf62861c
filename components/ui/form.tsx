import type { ComponentProps } from "react";
import { cn } from "./cn";

/** A text field's value, or "" where the form has no such field. */
export function textOf(values: FormData, name: string): string {
  return String(values.get(name) ?? "");
}

type FormProps = Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: (values: FormData) => void };

/** A column of fields. Unlike a React form action, it keeps what was typed when submitting fails. */
export function Form({ onSubmit, className, ...props }: FormProps) {
  return (
    <form
      method="post"
      className={cn("flex flex-col gap-4", className)}
      onSubmit={(event) => {
        event.preventDefault();
        // React passes a submit on through portals, to any form that opened this one.
        event.stopPropagation();
        onSubmit(new FormData(event.currentTarget));
      }}
      {...props}
    />
  );
}
