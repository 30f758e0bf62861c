"use client";

import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { cn } from "./cn";

type DetailsProps = { summary: ReactNode /** For the summary's row. */; className?: string; children: ReactNode };

/** Its content exists only while it is open. */
export function Details({ summary, className, children }: DetailsProps) {
  const [open, setOpen] = useState(false);
  return (
    <details className="min-w-0" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className={cn("touch-target flex items-center gap-1 [&::-webkit-details-marker]:hidden", className)}>
        <ChevronRight className="size-[1.15em] shrink-0 text-muted [[open]>summary>&]:rotate-90" />
        {summary}
      </summary>
      {open && children}
    </details>
  );
}
