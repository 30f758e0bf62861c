"use client";

import { Bot, Gauge, Plus, Upload } from "lucide-react";
import { useState } from "react";
import { useCan } from "@/components/api/viewer";
import { ConnectLink } from "@/components/connect/connect-link";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { rowLink, Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { useSearchedList } from "@/components/ui/use-searched-list";
import { VisibleText } from "@/components/ui/visible-text";
import type { AgentSummary } from "@/lib/contracts/agents";
import { compareNames } from "@/lib/contracts/compare-names";
import { NewAgentDialog } from "./new-agent-dialog";
import { PAGE_DEFAULTS, studioPath } from "./paths";
import { useAgents, useDrafts } from "./queries";
import { Proposals } from "./review/proposals";
import { WaitingDrafts } from "./review/waiting-drafts";

type Row = Pick<AgentSummary, "name" | "live"> & Partial<AgentSummary> & { drafts: string[] };

export function AgentList() {
  const agents = useAgents();
  const drafts = useDrafts().data?.items ?? [];

  const [creating, setCreating] = useState(false);
  const create = useCan("agents.write") && (
    <>
      <ButtonLink href="/import">
        <Upload /> Import
      </ButtonLink>
      <Button variant="primary" onClick={() => setCreating(true)}>
        <Plus /> New agent
      </Button>
    </>
  );

  const rows = new Map<string, Row>(agents.data?.items.map((agent) => [agent.name, { ...agent, drafts: [] }]));
  for (const { agent: name, environment } of drafts) {
    const row = rows.get(name) ?? { name, live: [], drafts: [] };
    rows.set(name, { ...row, drafts: [...row.drafts, environment] });
  }
  const { shown, search, rest } = useSearchedList(
    [...rows.values()].sort((a, b) => compareNames(a.name, b.name)),
    { of: "agents", textsOf: ({ name, description }) => [name, description] },
  );

  return (
    <Page>
      <PageHeader
        title="Agents"
        description="Each has one policy: what it may do, and what needs a person."
        actions={
          <>
            <ButtonLink
              href="/inbox/fatigue"
              aria-label="Approval fatigue"
              variant="ghost"
              className="max-md:order-last max-md:px-3"
            >
              <Gauge /> Fatigue
            </ButtonLink>
            {create}
          </>
        }
      />
      <Proposals />
      {create && <WaitingDrafts drafts={drafts} />}
      <Card>
        <QueryState
          query={agents}
          isEmpty={() => rows.size === 0}
          empty={
            <EmptyState icon={Bot} title="No agents yet" actions={<ConnectLink />}>
              An agent may do nothing until a policy for it is published.
            </EmptyState>
          }
        >
          {() => (
            <>
              {search}
              <Table label="Agents">
                <TableHead>
                  <Th className="w-1/2">Agent</Th>
                  <Th>Live</Th>
                  <Th numeric className="max-md:hidden">
                    Tools
                  </Th>
                  <Th className="max-md:hidden">Last published</Th>
                </TableHead>
                <tbody>
                  {shown.map((row) => (
                    <AgentRow key={row.name} {...row} />
                  ))}
                </tbody>
              </Table>
              {rest}
            </>
          )}
        </QueryState>
      </Card>
      {creating && <NewAgentDialog onClose={() => setCreating(false)} />}
    </Page>
  );
}

function AgentRow({ name, description, tools, live, drafts }: Row) {
  const places = [...live.map(({ environment }) => environment), ...drafts];
  const env = places.includes(PAGE_DEFAULTS.env) ? PAGE_DEFAULTS.env : places[0];
  const latest = live.toSorted((a, b) => b.published_at.localeCompare(a.published_at))[0];
  return (
    <Tr>
      <Td className="py-2.5">
        <Link href={studioPath(name, env ? { env } : {})} className={`${rowLink} wrap-anywhere`}>
          {name}
        </Link>
        {description && (
          <p className="line-clamp-1 text-muted text-xs">
            <VisibleText text={description} />
          </p>
        )}
      </Td>
      <Td>
        <div className="flex flex-wrap gap-1">
          {live.map(({ environment, version }) => (
            <Badge key={environment} tone="accent">
              {environment} v{version}
            </Badge>
          ))}
          {live.some(({ observe_until }) => observe_until) && <Badge tone="warning">Only observing</Badge>}
          {drafts.map((environment) => (
            <Badge key={environment}>Draft in {environment}</Badge>
          ))}
        </div>
      </Td>
      <Td numeric className="max-md:hidden">
        {tools}
      </Td>
      <Td className="whitespace-nowrap text-muted max-md:hidden">
        {latest && (
          <>
            <RelativeTime time={latest.published_at} />
            <p className="text-xs">{latest.published_by}</p>
          </>
        )}
      </Td>
    </Tr>
  );
}
