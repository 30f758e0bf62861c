"use client";

import { ChevronsUpDown, Search } from "lucide-react";
import type { ComponentProps } from "react";
import { cn } from "./cn";
import { useFieldControl } from "./field";

// 16 px on a phone: iOS zooms in on anything smaller.
const control =
  "w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-base text-ink shadow-card placeholder:text-muted focus-visible:-outline-offset-1 disabled:cursor-not-allowed disabled:opacity-60 aria-invalid:border-deny aria-invalid:outline-deny md:text-sm";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input {...useFieldControl()} className={cn(control, "h-11 md:h-8", className)} {...props} />;
}

export function SearchInput({ className, ...props }: ComponentProps<"input">) {
  return (
    <div className={cn("relative", className)}>
      <Search className="pointer-events-none absolute top-1/2 left-2.5 size-4 -translate-y-1/2 text-muted" />
      <Input type="search" className="pl-8" {...props} />
    </div>
  );
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">) {
  return <textarea rows={3} {...useFieldControl()} className={cn(control, "block py-2", className)} {...props} />;
}

export function Select({ className, ...props }: ComponentProps<"select">) {
  return (
    <div className={cn("relative min-w-0", className)}>
      <select {...useFieldControl()} className={cn(control, "h-11 appearance-none truncate pr-7 md:h-8")} {...props} />
      <ChevronsUpDown className="pointer-events-none absolute top-1/2 right-2 size-3.5 -translate-y-1/2 text-muted" />
    </div>
  );
}
