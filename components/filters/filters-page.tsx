"use client";

import { Filter } from "lucide-react";
import { isSamePlace, type Place } from "@/components/agents/place";
import { PlaceSelect } from "@/components/agents/place-select";
import { NoAgentYet } from "@/components/connect/no-agent-yet";
import { Button } from "@/components/ui/button";
import { Card, CardHeader, CardNote } from "@/components/ui/card";
import { formatDay, plural } from "@/components/ui/format";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { useUrlState } from "@/components/ui/use-url-state";
import { FilterTable } from "./filter-table";
import { HitRow } from "./hit-row";
import { type FilterName, useFilteredAgents, useFilterReview } from "./queries";
import { DIRECTION_WORDS, filterWords } from "./words";

const ALL_FILTERS = { direction: "", filter: "" };

export function FiltersPage() {
  const [chosen, choose] = useUrlState({ agent: "", environment: "", ...ALL_FILTERS });
  const agents = useFilteredAgents();
  const items = agents.data?.items ?? [];
  const place = items.find((item) => isSamePlace(item, chosen)) ?? items[0];
  const only: FilterName | undefined = chosen.filter
    ? { filter: chosen.filter, direction: chosen.direction === "in" ? "in" : "out" }
    : undefined;

  const picker = place && (
    <PlaceSelect
      items={items}
      value={place}
      noteOf={({ hits }) => hits > 0 && `(${plural(hits, "hit")})`}
      onChange={(next) => choose({ ...next, ...ALL_FILTERS })}
    />
  );
  return (
    <Page>
      <PageHeader
        title="Filters"
        description="They find secrets, personal data and injected text. Observe one before you enforce it."
        actions={picker}
      />
      <QueryState
        query={agents}
        empty={<NoAgentYet icon={Filter}>Once one is, what its filters find is shown here.</NoAgentYet>}
      >
        {() => {
          if (!place) return null;
          const { agent, environment } = place;
          return (
            <Review
              place={{ agent, environment }}
              only={only}
              onNarrow={(name = ALL_FILTERS) => choose({ agent, environment, ...name })}
            />
          );
        }}
      </QueryState>
    </Page>
  );
}

type ReviewProps = { place: Place; only?: FilterName; onNarrow: (name?: Record<keyof FilterName, string>) => void };

function Review({ place, only, onNarrow }: ReviewProps) {
  return (
    <QueryState query={useFilterReview(place, { ...only })}>
      {({ since, calls, filters, hits }) => (
        <>
          <Card>
            <CardHeader title="What runs" description={`In ${plural(calls, "call")} since ${formatDay(since)}.`} />
            <FilterTable place={place} filters={filters} calls={calls} onNarrow={onNarrow} />
          </Card>
          <Card>
            <CardHeader
              title={only ? `${filterWords(only.filter)} ${DIRECTION_WORDS[only.direction]}` : "Latest hits"}
              description="A find is shown only by its shape, between ‹ and ›."
              actions={only && <Button onClick={() => onNarrow()}>Show all</Button>}
            />
            {hits.length === 0 && <CardNote>Nothing was found.</CardNote>}
            <ul aria-label="Hits" className="divide-y">
              {hits.map((hit) => (
                <HitRow key={hit.id} place={place} hit={hit} />
              ))}
            </ul>
          </Card>
        </>
      )}
    </QueryState>
  );
}
