"use client";

import { ArrowRight, Bot } from "lucide-react";
import { useCan } from "@/components/api/viewer";
import { ConnectLink } from "@/components/connect/connect-link";
import { NoAgentYet } from "@/components/connect/no-agent-yet";
import { BreakerNotice } from "@/components/monitoring/breaker-notice";
import { RogueButton } from "@/components/monitoring/rogue-button";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { formatNumber, plural } from "@/components/ui/format";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { StatTile } from "@/components/ui/stat-tile";
import type { Overview as Counts } from "@/lib/contracts/overview";
import { DecisionSplit } from "./decision-split";
import { useOverview } from "./queries";
import { RecentRequests } from "./recent-requests";
import { RunSamplesButton } from "./run-samples-button";
import { Welcome } from "./welcome";

export function Overview() {
  const overview = useOverview();
  const canStart = useCan("keys.manage");
  if (overview.data?.agents === 0 && canStart) return <Welcome />;
  const actions = canStart && overview.data && (
    <div className="grid gap-2 md:flex">
      <RunSamplesButton />
      <RogueButton />
      <ConnectLink />
    </div>
  );
  return (
    <Page>
      <PageHeader title="Overview" actions={<div className="max-md:hidden">{actions}</div>} />
      <QueryState
        query={overview}
        isEmpty={({ agents }) => agents === 0}
        empty={<NoAgentYet icon={Bot}>Once one is connected, its activity shows here.</NoAgentYet>}
      >
        {(counts) => <Activity counts={counts} />}
      </QueryState>
      <div className="md:hidden">{actions}</div>
    </Page>
  );
}

function Activity({ counts: { agents, runtimes_connected, pending, last_24h, samples_running } }: { counts: Counts }) {
  const waiting = pending.medium + pending.high;
  const canApprove = useCan("approvals.read");
  const canReadAgents = useCan("agents.read");
  const canReadLog = useCan("audit.read");
  return (
    <>
      <BreakerNotice />
      {canApprove && waiting > 0 && (
        <Callout
          tone="accent"
          title={`${plural(waiting, "call is", "calls are")} waiting for approval`}
          action={
            <ButtonLink href="/inbox" variant="primary" size="sm">
              Open the inbox <ArrowRight />
            </ButtonLink>
          }
        >
          {samples_running && "Approve a sample's call, then open its request to watch the agent carry on."}
        </Callout>
      )}
      <div className="grid grid-cols-2 gap-3 xl:grid-cols-4">
        <StatTile
          label="Waiting for approval"
          value={waiting}
          hint={`${formatNumber(pending.medium)} medium, ${formatNumber(pending.high)} high`}
          href={canApprove ? "/inbox" : undefined}
        />
        <StatTile
          label="Agents"
          value={agents}
          hint={`${plural(runtimes_connected, "runtime")} connected`}
          href={canReadAgents ? "/agents" : undefined}
        />
        <DecisionSplit counts={last_24h} className="col-span-2" />
      </div>
      {canReadLog && <RecentRequests />}
    </>
  );
}
