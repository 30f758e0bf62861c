import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

type ToggleProps = Omit<ComponentProps<"input">, "type"> & { label?: ReactNode; hint?: ReactNode };

function Labelled({
  label,
  hint,
  className,
  children,
}: Pick<ToggleProps, "label" | "hint" | "className" | "children">) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className={cn("touch-target inline-flex items-start gap-2.5", label && "max-md:py-3", className)}>
      <span className="flex h-5 shrink-0 items-center">{children}</span>
      {label && (
        <span className="min-w-0">
          {label}
          {hint && <span className="block text-muted text-xs">{hint}</span>}
        </span>
      )}
    </label>
  );
}

export function Checkbox({ label, hint, className, ...props }: ToggleProps) {
  return (
    <Labelled label={label} hint={hint} className={className}>
      <input type="checkbox" className="relative z-1 size-4 accent-accent-solid" {...props} />
    </Labelled>
  );
}

export function Switch({ label, hint, className, ...props }: ToggleProps & { checked: boolean }) {
  return (
    <Labelled label={label} hint={hint} className={className}>
      <input
        type="checkbox"
        role="switch"
        aria-checked={props.checked}
        className="relative z-1 h-4.5 w-8 appearance-none rounded-full bg-control transition-colors before:absolute before:top-0.5 before:left-0.5 before:size-3.5 before:rounded-full before:bg-white before:transition-transform checked:bg-accent-solid checked:before:translate-x-3.5 disabled:opacity-50"
        {...props}
      />
    </Labelled>
  );
}
