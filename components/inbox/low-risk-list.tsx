import { ScrollText } from "lucide-react";
import { requestPath } from "@/components/shell/paths";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { TierBadge } from "@/components/ui/tier-badge";
import { VisibleText } from "@/components/ui/visible-text";
import { useLowRiskCalls } from "./queries";

type Call = NonNullable<ReturnType<typeof useLowRiskCalls>["data"]>["items"][number];

/** A loop would fill the list with one line, so each run of like calls shows once, by its latest. */
function runsOf(calls: Call[]): { call: Call; times: number }[] {
  const runs: ReturnType<typeof runsOf> = [];
  for (const call of calls) {
    const last = runs.at(-1);
    const isLike = (["agent", "tool", "request_id"] as const).every((key) => last?.call[key] === call[key]);
    if (last && isLike) last.times++;
    else runs.push({ call, times: 1 });
  }
  return runs;
}

export default function LowRiskList() {
  const empty = (
    <EmptyState icon={ScrollText} title="No low-risk calls in the last day">
      They run without asking, and are logged.
    </EmptyState>
  );
  return (
    <QueryState query={useLowRiskCalls()} empty={empty}>
      {({ items }) => (
        <Card>
          <ul aria-label="Low-risk calls" className="divide-y">
            {runsOf(items).map(({ call, times }) => (
              <li key={call.id} className="relative px-3.5 py-3 hover:bg-subtle">
                <div className="flex items-center gap-2 text-muted text-xs">
                  <TierBadge tier="low" />
                  Ran and logged
                  <RelativeTime time={call.occurred_at} className="ml-auto" />
                </div>
                <p className="mt-1.5">
                  <VisibleText text={call.agent ?? ""} className="font-semibold" /> used{" "}
                  <VisibleText text={call.tool ?? ""} className="font-semibold" />
                  {times > 1 && ` ${times} times`}
                </p>
                {call.request_id && (
                  <Link href={requestPath(call.request_id)} className="absolute inset-0">
                    <span className="sr-only">Timeline of {call.request_id}</span>
                  </Link>
                )}
              </li>
            ))}
          </ul>
          {items.length > 1 && (
            <p className="border-t px-3.5 py-2 text-muted text-xs">These are the latest {items.length} calls.</p>
          )}
        </Card>
      )}
    </QueryState>
  );
}
