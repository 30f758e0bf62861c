import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { formatNumber } from "@/components/ui/format";
import type { Overview } from "@/lib/contracts/overview";
import { OUTCOME_COUNTS } from "./outcome-counts";

export function DecisionSplit({ counts, className }: { counts: Overview["last_24h"]; className?: string }) {
  const present = OUTCOME_COUNTS.filter(({ key }) => counts[key] > 0);
  return (
    <Card className={cn("px-4 py-3.5", className)}>
      <h2 className="font-medium text-muted text-xs">Decisions in the last 24 hours</h2>
      <dl className="mt-1.5 flex flex-wrap gap-x-6">
        {OUTCOME_COUNTS.map(({ key, label, fill }) => (
          <div key={key} className="flex flex-col-reverse items-baseline gap-x-2 md:flex-row-reverse">
            <dt className="text-muted text-xs">
              <span className={cn("mr-1 mb-px inline-block size-1.5 rounded-full", fill)} />
              {label}
            </dt>
            <dd className="font-semibold text-2xl tabular-nums tracking-tight">{formatNumber(counts[key])}</dd>
          </div>
        ))}
      </dl>
      <div className={cn("mt-2 flex h-1.5 gap-0.5 rounded-full", present.length === 0 && "bg-hover")}>
        {present.map(({ key, fill }) => (
          <div key={key} className={cn("min-w-1.5 rounded-full", fill)} style={{ flexGrow: counts[key] }} />
        ))}
      </div>
    </Card>
  );
}
