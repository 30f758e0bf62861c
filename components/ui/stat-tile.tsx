import type { ReactNode } from "react";
import { Card } from "./card";
import { cn } from "./cn";
import { formatNumber } from "./format";
import { Link } from "./link";
import { Skeleton } from "./skeleton";

type StatTileProps = {
  label: ReactNode;
  /** Undefined while it loads. */
  value: ReactNode;
  hint?: ReactNode;
  href?: string;
  className?: string;
};

export function StatTile({ label, value, hint, href, className }: StatTileProps) {
  return (
    <Card className={cn("relative px-4 py-3.5", href && "transition-colors hover:border-line-strong", className)}>
      <div className="font-medium text-muted text-xs">
        {href ? (
          <Link href={href} className="after:absolute after:inset-0">
            {label}
          </Link>
        ) : (
          label
        )}
      </div>
      <div className="mt-1.5 font-semibold text-2xl tabular-nums tracking-tight">
        {typeof value === "number" ? formatNumber(value) : (value ?? <Skeleton className="h-8 w-12" />)}
      </div>
      {hint && <div className="mt-0.5 text-muted text-xs">{hint}</div>}
    </Card>
  );
}
