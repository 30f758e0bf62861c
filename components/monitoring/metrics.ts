import { formatCompact, formatPercent } from "@/components/ui/format";
import type { Metric } from "@/lib/contracts/dashboards";

export type Filters = Record<string, string | undefined>;

export interface MetricLook {
  title: string;
  isShare?: boolean;
  /** Finds its events in the audit log. */
  filters: Filters;
}

export const METRICS: Record<Metric, MetricLook> = {
  calls: { title: "Calls", filters: { type: "decision" } },
  sensitive: { title: "Sensitive calls", filters: { type: "decision", sensitive: "true" } },
  denial_rate: { title: "Denial rate", isShare: true, filters: { type: "decision", outcome: "deny" } },
  rejection_rate: { title: "Approvals rejected", isShare: true, filters: { type: "approval", status: "rejected" } },
  errors: { title: "Errors", filters: { type: "result", status: "error,timeout" } },
  filter_hits: { title: "Filter hits", filters: { type: "filter" } },
  tokens: { title: "Tokens", filters: {} },
};

const small = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });

export function formatMetric({ isShare }: MetricLook, value: number): string {
  if (isShare) return formatPercent(value);
  return value < 1 ? small.format(value) : formatCompact(value);
}

export const MARKERS = {
  publish: { label: "Publish", color: "var(--color-control)" },
  alert: { label: "Alert", color: "var(--color-medium-solid)" },
  breaker: { label: "Breaker", color: "var(--color-deny-solid)" },
};
