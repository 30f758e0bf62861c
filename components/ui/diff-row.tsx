import type { ReactNode } from "react";
import { cn } from "./cn";

const LOOKS: Record<string, string> = { "+": "bg-low-soft", "-": "bg-deny-soft", "@": "bg-subtle text-muted" };

type DiffRowProps = {
  /** As in a unified diff. Without it the row is plain text, with no gutter. */
  sign?: string;
  className?: string;
  children: ReactNode;
};

export function DiffRow({ sign, className, children }: DiffRowProps) {
  return (
    <div className={cn("flex min-h-5 gap-2 px-2.5 font-mono text-xs leading-5", sign && LOOKS[sign], className)}>
      {sign && <span className="w-2 shrink-0 select-none">{sign === "@" ? "" : sign}</span>}
      <div className="min-w-0">{children}</div>
    </div>
  );
}
