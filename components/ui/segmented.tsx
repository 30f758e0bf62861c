"use client";

import { type ReactNode, useId } from "react";
import { cn } from "./cn";

type SegmentedProps<Value extends string> = {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  options: readonly { value: Value; label: ReactNode }[];
  disabled?: boolean;
  className?: string;
};

export function Segmented<Value extends string>(props: SegmentedProps<Value>) {
  const { label, value, onChange, options, disabled, className } = props;
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className={cn("inline-flex rounded-lg bg-hover p-0.5", className)}>
      {options.map((option) => (
        <label
          key={option.value}
          className="relative flex h-10 min-w-11 flex-auto items-center justify-center gap-1.5 whitespace-nowrap rounded-md px-2.5 font-medium text-muted outline-accent hover:text-ink has-checked:bg-chosen has-checked:text-ink has-disabled:opacity-60 has-checked:shadow-card has-focus-visible:outline-2 md:h-7 md:min-w-0 md:text-xs [&_svg]:size-3.5"
        >
          <input
            type="radio"
            name={name}
            disabled={disabled}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
            className="absolute inset-x-0 -inset-y-0.5 h-[calc(100%+4px)] w-full cursor-pointer opacity-0"
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}
