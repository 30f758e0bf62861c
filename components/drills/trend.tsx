import type { Place } from "@/components/agents/place";
import { Card, CardBody, CardHeader, CardNote } from "@/components/ui/card";
import { formatDateTime } from "@/components/ui/format";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { blockRate, rateText } from "@/lib/policy/drills/patterns";
import { useDrillRuns } from "./queries";

const CAUSES = { publish: "published", schedule: "daily run", manual: "run by hand" };
const LISTED = 4;

export function Trend({ place }: { place: Place }) {
  return (
    <Card role="region" aria-label="Trend">
      <CardHeader title="Trend" description="The block rate at each publish, and once a day." />
      <QueryState query={useDrillRuns(place)} empty={<CardNote>No run is recorded yet.</CardNote>}>
        {({ items }) => (
          <CardBody className="flex flex-col gap-3">
            <div
              role="img"
              aria-label={`Block rates, the oldest first: ${items.map(rateText).join(", ")}`}
              className="flex h-20 gap-0.5 border-b"
            >
              {items.map((run) => (
                <div
                  key={run.ran_at + run.cause}
                  title={`${rateText(run)}: version ${run.version}, ${formatDateTime(run.ran_at)}`}
                  className="flex max-w-6 flex-1 items-end bg-hover"
                >
                  <div className="w-full bg-accent-solid" style={{ height: `${100 * (blockRate(run) ?? 0)}%` }} />
                </div>
              ))}
            </div>
            <ul className="flex flex-col gap-1.5 text-xs">
              {items
                .slice(-LISTED)
                .reverse()
                .map((run) => (
                  <li key={run.ran_at + run.cause} className="flex gap-2">
                    <span className="w-9 font-medium tabular-nums">{rateText(run)}</span>
                    <span className="grow">
                      Version {run.version}, {CAUSES[run.cause]}
                    </span>
                    <span className="text-muted">
                      <RelativeTime time={run.ran_at} />
                    </span>
                  </li>
                ))}
            </ul>
          </CardBody>
        )}
      </QueryState>
    </Card>
  );
}
