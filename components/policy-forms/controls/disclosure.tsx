"use client";

import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { cn } from "@/components/ui/cn";

type DisclosureProps = {
  title: ReactNode;
  aside?: ReactNode;
  defaultOpen?: boolean;
  className?: string;
  children: ReactNode;
};

/** Its content exists only while it is open, so a policy of hundreds of tools costs little. */
export function Disclosure({ title, aside, defaultOpen = false, className, children }: DisclosureProps) {
  const [open, setOpen] = useState(defaultOpen);
  return (
    <details
      open={open}
      onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}
      className={cn("min-w-0 rounded-lg border", className)}
    >
      <summary className="flex min-h-11 cursor-pointer list-none items-center gap-2 rounded-lg px-3 py-1.5 -outline-offset-2 hover:bg-subtle md:min-h-10 [&::-webkit-details-marker]:hidden">
        <ChevronRight className={cn("size-4 shrink-0 text-muted transition-transform", open && "rotate-90")} />
        <span className="wrap-anywhere min-w-0 flex-1 font-medium">{title}</span>
        {aside}
      </summary>
      {open && <div className="flex flex-col gap-4 px-3 pt-1.5 pb-3.5">{children}</div>}
    </details>
  );
}
