"use client";

import { Route, SearchX } from "lucide-react";
import { useEffect, useState } from "react";
import { eventPath } from "@/components/shell/paths";
import { EventBadge } from "@/components/timeline/event-badge";
import { EventDetail, EventTitle } from "@/components/timeline/event-detail";
import { EventSummary } from "@/components/timeline/event-summary";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Switch } from "@/components/ui/checkbox";
import { Sheet } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { formatClock, formatDateTime, formatDay } from "@/components/ui/format";
import { QueryState } from "@/components/ui/query-state";
import { Time } from "@/components/ui/relative-time";
import { useUrlState } from "@/components/ui/use-url-state";
import { VisibleText } from "@/components/ui/visible-text";
import type { EventFilter } from "@/lib/contracts/audit-review";
import type { StoredEvent } from "@/lib/ledger/event";
import { ExportMenu } from "./export-menu";
import { useEventSearch } from "./queries";
import { NO_FILTERS, SearchFilters } from "./search-filters";

const PAGE_SIZE = 50;

export function EventSearch() {
  const [{ live, ...filters }, setUrl] = useUrlState({ ...NO_FILTERS, live: "" });
  const filter: EventFilter = Object.fromEntries(Object.entries(filters).filter(([, value]) => value));
  return (
    <>
      <SearchFilters filters={filters} onChange={(changes) => setUrl(changes, { push: true })}>
        <ExportMenu filter={filter} />
        <div className="ml-auto flex pl-2">
          <Switch label="Live" checked={Boolean(live)} onChange={() => setUrl({ live: live ? "" : "on" })} />
        </div>
      </SearchFilters>
      <Results key={JSON.stringify(filter)} filter={filter} isLive={Boolean(live)} />
    </>
  );
}

function Results({ filter, isLive }: { filter: EventFilter; isLive: boolean }) {
  const search = useEventSearch(filter, isLive);
  const [selected, setSelected] = useState<StoredEvent>();
  const [wanted, setWanted] = useState(PAGE_SIZE);
  const events = search.data?.pages.flatMap(({ items }) => items) ?? [];
  const searchedTo = search.data?.pages.at(-1)?.searched_to;

  // A search for text reads the log a stretch at a time, so it goes on until it has a page to show.
  const goesOn = !isLive && search.hasNextPage && !search.error && events.length < wanted;
  useEffect(() => {
    if (goesOn && !search.isFetching) search.fetchNextPage();
  });

  return (
    <Card className="overflow-hidden">
      <QueryState
        query={search}
        isEmpty={() => events.length === 0 && !search.hasNextPage}
        empty={
          <EmptyState icon={SearchX} title="No event matches">
            Secrets and personal data are masked in the log, so a search can't find them.
          </EmptyState>
        }
      >
        {() => (
          <>
            <ul aria-label="Events" className="divide-y">
              {events.map((event) => (
                <EventRow key={event.id} event={event} onOpen={() => setSelected(event)} />
              ))}
            </ul>
            {searchedTo && (
              <div className="flex flex-wrap items-center justify-center gap-3 border-t p-3 text-muted text-xs">
                {isLive && "Live shows the newest events. Turn it off to go further back."}
                {!isLive && filter.text && <span>Searched back to {formatDateTime(searchedTo)}</span>}
                {!isLive && (
                  <Button size="sm" onClick={() => setWanted(goesOn ? 0 : events.length + PAGE_SIZE)}>
                    {goesOn ? "Stop searching" : "Load more"}
                  </Button>
                )}
              </div>
            )}
          </>
        )}
      </QueryState>
      {selected && (
        <Sheet
          open
          onOpenChange={() => setSelected(undefined)}
          title={<EventTitle event={selected} />}
          footer={
            selected.request_id && (
              <ButtonLink variant="primary" href={eventPath(selected.request_id, selected.id)}>
                <Route />
                Open the timeline
              </ButtonLink>
            )
          }
        >
          <EventDetail event={selected} />
        </Sheet>
      )}
    </Card>
  );
}

function EventRow({ event, onOpen }: { event: StoredEvent; onOpen: () => void }) {
  const line = "block truncate whitespace-nowrap";
  return (
    <li className="[contain-intrinsic-size:auto_52px] [content-visibility:auto]">
      <button
        type="button"
        onClick={onOpen}
        className="flex h-13 w-full items-center gap-3 px-4 text-left -outline-offset-2 hover:bg-subtle"
      >
        <EventSummary event={event} />{" "}
        <span className="w-52 shrink-0 text-xs max-lg:hidden">
          <VisibleText text={event.agent ?? ""} className={line} />{" "}
          <VisibleText
            text={[event.environment, event.user].filter(Boolean).join(" · ")}
            className={`${line} text-muted`}
          />
        </span>{" "}
        <span className="flex shrink-0 flex-col items-end gap-0.5 md:w-56 md:flex-row md:items-center md:pl-2">
          <EventBadge event={event} />{" "}
          <Time
            time={event.occurred_at}
            className="ml-auto whitespace-nowrap text-right text-muted text-xs tabular-nums only:*:block"
          >
            <span className="md:block md:text-ink">{formatClock(event.occurred_at)}</span>{" "}
            <span>{formatDay(event.occurred_at)}</span>
          </Time>
        </span>
      </button>
    </li>
  );
}
