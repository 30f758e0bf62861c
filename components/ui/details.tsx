import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "./cn";

type DetailsProps = { summary: ReactNode /** For the summary's row. */; className?: string; children: ReactNode };

export function Details({ summary, className, children }: DetailsProps) {
  return (
    <details className="min-w-0">
      <summary className={cn("touch-target flex items-center gap-1 [&::-webkit-details-marker]:hidden", className)}>
        <ChevronRight className="size-[1.15em] shrink-0 text-muted [[open]>summary>&]:rotate-90" />
        {summary}
      </summary>
      {children}
    </details>
  );
}
