import { Route } from "lucide-react";
import { requestPath } from "@/components/shell/paths";
import { Badge } from "@/components/ui/badge";
import { Card, CardHeader } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { formatNumber } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { VisibleText } from "@/components/ui/visible-text";
import type { RequestSummary } from "@/lib/contracts/audit";
import { OUTCOME_COUNTS } from "./outcome-counts";
import { useRecentRequests } from "./queries";

export function RecentRequests() {
  return (
    <Card className="overflow-hidden">
      <CardHeader title="Recent requests" />
      <QueryState
        query={useRecentRequests({ limit: 12 })}
        empty={
          <EmptyState icon={Route} title="No requests yet">
            Each task that an agent starts appears here as it runs.
          </EmptyState>
        }
      >
        {({ items }) => (
          <ul aria-label="Recent requests" className="divide-y">
            {items.map((request) => (
              <RequestRow key={request.request_id} request={request} />
            ))}
          </ul>
        )}
      </QueryState>
    </Card>
  );
}

function RequestRow({ request }: { request: RequestSummary }) {
  const { request_id, input, agent, environment, user, last_event_at } = request;
  return (
    <li>
      <Link
        href={requestPath(request_id)}
        className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5 -outline-offset-2 hover:bg-subtle"
      >
        <div className="min-w-0 flex-1 basis-full lg:basis-0">
          <p className="line-clamp-2 font-medium lg:line-clamp-1">
            <VisibleText text={input || (agent ? `Calls by ${agent}` : request_id)} className="whitespace-normal" />
          </p>
          <p className="mt-0.5 line-clamp-1 text-muted text-xs">
            <VisibleText text={[input && agent, environment, user].filter(Boolean).join(" · ")} />
          </p>
        </div>
        <div className="flex gap-1">
          {OUTCOME_COUNTS.filter(({ key }) => request[key] > 0).map(({ key, tone }) => (
            <Badge key={key} tone={tone}>
              {formatNumber(request[key])} {key}
            </Badge>
          ))}
        </div>
        <RelativeTime time={last_event_at} className="ml-auto text-right text-muted text-xs tabular-nums lg:w-20" />
      </Link>
    </li>
  );
}
