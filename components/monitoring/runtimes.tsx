"use client";

import { Plug } from "lucide-react";
import { useRuntimes } from "@/components/agents/queries";
import { ConnectLink } from "@/components/connect/connect-link";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardHeader, CardNote } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { useSearchedList } from "@/components/ui/use-searched-list";
import { compareNames } from "@/lib/contracts/compare-names";
import type { RuntimeSummary } from "@/lib/contracts/runtimes";
import { RuntimeRow, STATUS_LOOKS } from "./runtime-row";

const ORDER = Object.keys(STATUS_LOOKS);
const PANEL_ROWS = 5;

export function RuntimesPage() {
  return (
    <Page>
      <PageHeader
        title="Runtimes"
        description="The programs that enforce policies, and the versions that each has really loaded."
      />
      <RuntimesCard />
    </Page>
  );
}

/** Every runtime, or those of one agent. */
export function RuntimesCard({ agent }: { agent?: string }) {
  const query = useRuntimes(agent);
  const { shown, search, rest } = useSearchedList(inOrder(query.data?.items ?? []), {
    of: "runtimes",
    textsOf: ({ id, name, kind, environment, key_name, agents, status }) => [
      id,
      name,
      kind,
      environment,
      key_name,
      ...agents,
      STATUS_LOOKS[status].label,
    ],
  });
  const empty = (
    <EmptyState icon={Plug} title="No runtime has connected in 7 days" actions={!agent && <ConnectLink />}>
      The SDK, the MCP gateway and hooks each report here.
    </EmptyState>
  );
  return (
    <Card>
      <QueryState query={query} empty={empty}>
        {() => (
          <>
            {search}
            <RuntimeList runtimes={shown} agent={agent} />
            {rest}
          </>
        )}
      </QueryState>
    </Card>
  );
}

export function RuntimesPanel({ environment, agent }: { environment: string; agent?: string }) {
  const query = useRuntimes(agent);
  const here = inOrder(query.data?.items.filter((runtime) => runtime.environment === environment) ?? []);
  const all = here.length > PANEL_ROWS && (
    <ButtonLink href={agent ? `/runtimes?${new URLSearchParams({ q: agent })}` : "/runtimes"} size="sm">
      See all
    </ButtonLink>
  );
  return (
    <Card>
      <CardHeader title="Runtimes" actions={all} />
      <QueryState
        query={query}
        isEmpty={() => here.length === 0}
        empty={<CardNote>None has connected in 7 days.</CardNote>}
      >
        {() => <RuntimeList runtimes={here.slice(0, PANEL_ROWS)} agent={agent} />}
      </QueryState>
    </Card>
  );
}

/** Those that are connected go by name, as each report would otherwise move a row from under the pointer. */
function inOrder(runtimes: RuntimeSummary[]): RuntimeSummary[] {
  return runtimes.toSorted(
    (a, b) =>
      ORDER.indexOf(a.status) - ORDER.indexOf(b.status) ||
      (a.status === "connected" ? compareNames(a.name + a.id, b.name + b.id) : 0),
  );
}

function RuntimeList({ runtimes, agent }: { runtimes: RuntimeSummary[]; agent?: string }) {
  return (
    <ul className="divide-y">
      {runtimes.map((runtime) => (
        <RuntimeRow key={`${runtime.key_id} ${runtime.id}`} runtime={runtime} agent={agent} />
      ))}
    </ul>
  );
}
