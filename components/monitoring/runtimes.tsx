"use client";

import { Plug } from "lucide-react";
import { useRuntimes } from "@/components/agents/queries";
import { ConnectLink } from "@/components/connect/connect-link";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardHeader, CardNote } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { SearchInput } from "@/components/ui/input";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { searchFor } from "@/components/ui/search";
import { useFirstFew } from "@/components/ui/use-first-few";
import { useUrlState } from "@/components/ui/use-url-state";
import type { RuntimeSummary } from "@/lib/contracts/runtimes";
import { RuntimeRow, STATUS_LOOKS } from "./runtime-row";

const ORDER = Object.keys(STATUS_LOOKS);
const PAGE_ROWS = 50;
const PANEL_ROWS = 5;

export function RuntimesPage() {
  const [{ search }, set] = useUrlState({ search: "" });
  const finds = searchFor(search);
  const matches = ({ id, name, kind, environment, key_name, agents }: RuntimeSummary) =>
    finds(id, name, kind, environment, key_name, ...agents);
  return (
    <Page>
      <PageHeader
        title="Runtimes"
        description="What each has really loaded, as it last reported."
        actions={
          <SearchInput
            className="max-md:grow"
            aria-label="Search runtimes"
            placeholder="Name, agent or key"
            defaultValue={search}
            onChange={({ target }) => set({ search: target.value })}
          />
        }
      />
      <Card>
        <QueryState
          query={useRuntimes()}
          empty={
            <EmptyState icon={Plug} title="No runtime has connected in 7 days" actions={<ConnectLink />}>
              The SDK, the MCP gateway and hooks each report here.
            </EmptyState>
          }
        >
          {({ items }) => <RuntimeList runtimes={items.filter(matches)} atMost={PAGE_ROWS} />}
        </QueryState>
      </Card>
    </Page>
  );
}

export function RuntimesPanel({ environment, agent }: { environment: string; agent?: string }) {
  const all = (
    <ButtonLink href={`/runtimes?${new URLSearchParams({ search: agent ?? environment })}`} size="sm">
      See all
    </ButtonLink>
  );
  return (
    <Card>
      <CardHeader title="Runtimes" actions={all} />
      <QueryState query={useRuntimes(agent)}>
        {({ items }) => (
          <RuntimeList runtimes={items.filter((it) => it.environment === environment)} atMost={PANEL_ROWS} />
        )}
      </QueryState>
    </Card>
  );
}

function RuntimeList({ runtimes, atMost }: { runtimes: RuntimeSummary[]; atMost: number }) {
  // By name, as each report would otherwise move a row from under the pointer.
  const sorted = runtimes.toSorted(
    (a, b) =>
      ORDER.indexOf(a.status) - ORDER.indexOf(b.status) ||
      (a.status === "connected" ? (a.name + a.id).localeCompare(b.name + b.id) : 0),
  );
  const [shown, more] = useFirstFew(sorted, atMost, PAGE_ROWS);
  if (runtimes.length === 0) return <CardNote>No runtime matches.</CardNote>;
  return (
    <>
      <ul className="divide-y">
        {shown.map((runtime) => (
          <RuntimeRow key={`${runtime.key_id} ${runtime.id}`} runtime={runtime} />
        ))}
      </ul>
      {more}
    </>
  );
}
