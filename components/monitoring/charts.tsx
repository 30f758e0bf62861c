import { lazy, Suspense } from "react";
import { auditPath } from "@/components/shell/paths";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { Link } from "@/components/ui/link";
import { Skeleton } from "@/components/ui/skeleton";
import type { Dashboard, Metric } from "@/lib/contracts/dashboards";
import { type Filters, formatMetric, MARKERS, METRICS } from "./metrics";

// The controls must be usable before the charts' library has arrived.
const MetricChart = lazy(() => import("./metric-chart"));

/** `filters` is absent for a viewer who may not read the log. */
export function Charts({ dashboard, filters }: { dashboard: Dashboard; filters?: Filters }) {
  return (
    <div className="grid gap-3 md:grid-cols-2 xl:grid-cols-3">
      {(Object.keys(METRICS) as Metric[]).map((metric) => {
        const look = METRICS[metric];
        const { total } = dashboard.metrics[metric];
        const isMain = metric === "calls";
        const figure = total === null ? "None" : `${formatMetric(look, total)} ${look.isShare ? "overall" : "in all"}`;
        return (
          <Card key={metric} className={cn("pb-2", isMain && "col-span-full")}>
            <div className="flex flex-wrap items-baseline justify-between gap-x-4 gap-y-1 px-4 pt-3 pb-2">
              <h2 className="font-semibold">
                {look.title} {!look.isShare && <span className="font-normal text-muted text-xs">a minute</span>}
              </h2>
              {isMain && <Legend hasBand={!dashboard.learning} />}
              {filters && total ? (
                <Link
                  href={auditPath({ ...filters, ...look.filters })}
                  className="link touch-target text-xs tabular-nums"
                >
                  {figure}
                </Link>
              ) : (
                <span className="text-muted text-xs tabular-nums">{figure}</span>
              )}
            </div>
            <div className={isMain ? "h-44 md:h-52" : "h-32"}>
              <Suspense fallback={<Skeleton className="mx-4 h-full" />}>
                <MetricChart dashboard={dashboard} metric={metric} filters={filters} />
              </Suspense>
            </div>
          </Card>
        );
      })}
    </div>
  );
}

function Legend({ hasBand }: { hasBand: boolean }) {
  return (
    <ul className="flex gap-3 text-muted text-xs max-md:order-last max-md:w-full md:ml-auto">
      {hasBand && (
        <li className="flex items-center gap-1.5">
          <span className="size-3 rounded-xs bg-accent/20" /> Normal
        </li>
      )}
      {Object.values(MARKERS).map(({ label, color }) => (
        <li key={label} className="flex items-center gap-1.5">
          <span className="h-3 border-l-2 border-dotted" style={{ borderColor: color }} /> {label}
        </li>
      ))}
    </ul>
  );
}
