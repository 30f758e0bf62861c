"use client";

import { eventPath } from "@/components/shell/paths";
import { Badge, type Tone } from "@/components/ui/badge";
import { Card, CardHeader } from "@/components/ui/card";
import { FewNames } from "@/components/ui/few-names";
import { formatNumber, plural } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { Segmented } from "@/components/ui/segmented";
import { useFirstFew } from "@/components/ui/use-first-few";
import { useUrlState } from "@/components/ui/use-url-state";
import { VisibleText } from "@/components/ui/visible-text";
import type { Completeness } from "@/lib/contracts/audit-review";
import { useCompleteness } from "./queries";

const PERIODS = [
  { value: "1", label: "24 hours" },
  { value: "7", label: "7 days" },
  { value: "30", label: "30 days" },
];

interface Line {
  key: string;
  name: string;
  about: string[];
  time?: string;
  href?: string;
}

interface Check {
  title: string;
  meaning: string;
  tone: Tone;
  count: number;
  lines: Line[];
}

export function CompletenessCard() {
  const [{ days }, setUrl] = useUrlState({ days: "7" });
  return (
    <Card className="overflow-hidden">
      <CardHeader
        title="Is anything missing?"
        description="Runtimes number their events and sign off, so what never arrived shows here."
        actions={<Segmented label="Period" value={days} options={PERIODS} onChange={(days) => setUrl({ days })} />}
      />
      <QueryState query={useCompleteness(Number(days))}>
        {(found) => (
          <div className="divide-y">
            {checksOf(found).map((check) => (
              <CheckSection key={check.title} {...check} />
            ))}
          </div>
        )}
      </QueryState>
    </Card>
  );
}

function checksOf({ gaps, silent_runtimes, without_decision, without_result, refused_events }: Completeness): Check[] {
  const calls = ({ count, items }: Completeness["without_result"]) => ({
    count,
    lines: items.map(({ event, request_id, tool, agent, occurred_at }) => ({
      key: event,
      name: tool ?? request_id,
      about: [`${agent} · ${request_id}`],
      time: occurred_at,
      href: eventPath(request_id, event),
    })),
  });
  const refusals = { key: "all", name: "Read why each was refused", about: [], href: "/audit?type=tombstone" };
  return [
    {
      title: "Executions with no decision",
      meaning: "A result was reported for a call that nothing allowed.",
      tone: "danger",
      ...calls(without_decision),
    },
    {
      title: "Gaps",
      meaning: "A runtime's numbering skips events. They may still be in its spool.",
      tone: "danger",
      count: gaps.count,
      lines: gaps.items.map(({ stream, agents, missing, ranges, last_event_at }) => ({
        key: stream,
        name: `${plural(missing, "event")} of ${agents.length > 3 ? plural(agents.length, "agent") : agents.join(", ")}`,
        about: [
          `No. ${ranges.map(({ from, to }) => (from === to ? from : `${from} to ${to}`)).join(", ")} in ${stream}`,
        ],
        time: last_event_at,
      })),
    },
    {
      title: "Silent runtimes",
      meaning: "They stopped reporting without signing off, so their last events may not have arrived.",
      tone: "warning",
      count: silent_runtimes.count,
      lines: silent_runtimes.items.map(({ id, name, agents, last_seen_at }) => ({
        key: `${id} ${last_seen_at}`,
        name,
        about: agents,
        time: last_seen_at,
      })),
    },
    {
      title: "Decisions with no result",
      meaning: "A call was allowed over ten minutes ago, and how it ended is unknown.",
      tone: "warning",
      ...calls(without_result),
    },
    {
      title: "Refused events",
      meaning: "They were malformed. A tombstone keeps each one's place.",
      tone: "warning",
      count: refused_events,
      lines: refused_events > 0 ? [refusals] : [],
    },
  ];
}

function CheckSection({ title, meaning, tone, count, lines }: Check) {
  const [shown, more] = useFirstFew(lines, 5, 50);
  return (
    <section aria-label={title} className="px-4 py-3">
      <div className="flex items-center justify-between gap-4">
        <div>
          <h3 className="font-medium">{title}</h3>
          <p className="text-muted text-xs">{meaning}</p>
        </div>
        <Badge tone={count > 0 ? tone : "success"}>{count > 0 ? `${formatNumber(count)} found` : "None"}</Badge>
      </div>
      {lines.length > 0 && (
        <div className="mt-2.5 rounded-md border">
          <ul className="divide-y">
            {shown.map(({ key, name, about, time, href }) => (
              <li key={key} className="flex flex-wrap items-baseline gap-x-3 px-3 py-2">
                {href ? (
                  <Link href={href} className="link touch-target">
                    <VisibleText text={name} />
                  </Link>
                ) : (
                  <VisibleText text={name} />
                )}
                <span className="flex-1 text-muted text-xs max-md:order-last max-md:basis-full">
                  <FewNames names={about} />
                </span>
                {time && <RelativeTime time={time} className="ml-auto text-muted text-xs tabular-nums" />}
              </li>
            ))}
          </ul>
          {more}
          {!more && count > lines.length && lines.length > 1 && (
            <p className="border-t px-3 py-2 text-muted text-xs">
              And {formatNumber(count - lines.length)} more, which are not listed.
            </p>
          )}
        </div>
      )}
    </section>
  );
}
