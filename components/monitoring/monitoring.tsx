"use client";

import { Activity, Gauge, OctagonX, SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import { AgentLinks } from "@/components/agents/agent-links";
import { EnvironmentSelect } from "@/components/api/environment-select";
import { useCan } from "@/components/api/viewer";
import { NoAgentYet } from "@/components/connect/no-agent-yet";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { plural } from "@/components/ui/format";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { Segmented } from "@/components/ui/segmented";
import { useUrlState } from "@/components/ui/use-url-state";
import { monitoringPath } from "@/lib/contracts/controls";
import type { Dashboard } from "@/lib/contracts/dashboards";
import { AgentTotals } from "./agent-totals";
import { Alerts } from "./alerts";
import { Charts } from "./charts";
import { SetLevelDialog, StopDialog } from "./control-dialogs";
import { ApprovalQueue, FirstUses, TopDenials } from "./panels";
import { useDashboard } from "./queries";
import { Restrictions } from "./restrictions";
import { RogueButton } from "./rogue-button";
import { RuntimesPanel } from "./runtimes";
import { ThresholdsSheet } from "./thresholds-sheet";

const RANGES = ["1h", "6h", "24h", "7d", "30d"].map((value) => ({ value, label: value }));

/** The fleet's dashboard, or one agent's. */
export function Monitoring({ agent }: { agent?: string }) {
  const [address, set] = useUrlState({ environment: "", range: "24h", to: "" });
  const { range } = address;
  const query = useDashboard({
    agent,
    range,
    environment: address.environment || undefined,
    to: address.to || undefined,
  });
  const environment = address.environment || query.data?.environment || "production";
  const [dialog, setDialog] = useState<"level" | "stop" | "thresholds">();
  const close = () => setDialog(undefined);
  const canTighten = useCan("breaker.tighten");
  const canRunSamples = useCan("keys.manage");
  const breaker = query.data?.breaker;

  const actions = (
    <div className="flex grow flex-wrap gap-2 max-md:*:flex-auto">
      {canRunSamples && environment === "demo" && <RogueButton />}
      {breaker && (
        <Button onClick={() => setDialog("thresholds")}>
          <SlidersHorizontal /> Thresholds
        </Button>
      )}
      {canTighten && (
        <Button onClick={() => setDialog("level")}>
          <Gauge /> Restrict
        </Button>
      )}
      {canTighten && (
        <Button variant="danger" onClick={() => setDialog("stop")}>
          <OctagonX /> Stop {agent ? "this agent" : "everything"}
        </Button>
      )}
    </div>
  );
  return (
    <Page>
      <PageHeader
        title={agent ?? "Monitoring"}
        back={agent ? { href: `${monitoringPath(environment)}&range=${range}`, label: "Monitoring" } : undefined}
        badges={
          <>
            {breaker === "off" && <Badge tone="warning">Breaker off</Badge>}
            {agent && <AgentLinks place={{ agent, environment }} except="Monitoring" />}
          </>
        }
        actions={actions}
      />
      <Restrictions agent={agent} />
      <Alerts agent={agent} />
      <div className="flex flex-wrap items-center justify-between gap-2">
        <EnvironmentSelect
          className="w-full md:w-40"
          value={environment}
          onChange={({ target }) => set({ environment: target.value })}
        />
        <Segmented
          label="Time range"
          className="max-md:w-full"
          value={range}
          onChange={(range) => set({ range, to: "" })}
          options={RANGES}
        />
      </div>
      <QueryState
        query={query}
        isEmpty={({ agents, metrics }) => !agent && agents.length === 0 && !metrics.calls.total}
        empty={
          <NoAgentYet icon={Activity} environment={environment}>
            Once one is, its calls are charted here against what is normal for it.
          </NoAgentYet>
        }
      >
        {(dashboard) => <Panels dashboard={dashboard} agent={agent} range={range} />}
      </QueryState>

      {dialog === "stop" && (
        <StopDialog {...(agent ? { environment, scope: { agent } } : { scope: {} })} onClose={close} />
      )}
      {dialog === "level" && (
        <SetLevelDialog
          environment={environment}
          agents={agent ? [agent] : (query.data?.agents.map(({ name }) => name) ?? [])}
          onClose={close}
        />
      )}
      {dialog === "thresholds" && agent && breaker && (
        <ThresholdsSheet environment={environment} agent={agent} live={breaker} onClose={close} />
      )}
    </Page>
  );
}

function Panels({ dashboard, agent, range }: { dashboard: Dashboard; agent?: string; range: string }) {
  const { environment, from, to, learning, generated } = dashboard;
  const filters = useCan("audit.read") ? { environment, agent, from, to } : undefined;
  return (
    <div className="flex flex-col gap-3">
      {generated && (
        <Callout title="Generated sample history">
          Counts from before the samples first ran are made up, to show baselines at once. They have no events.
        </Callout>
      )}
      {learning && (
        <Callout tone="accent" title="Still learning what is normal">
          It needs {learning.of_days} days and {plural(learning.of_calls, "call")}, and has learned from{" "}
          {plural(learning.days, "day")} and {plural(learning.calls, "call")}.{" "}
          {dashboard.breaker !== "off" && "Until then, fixed thresholds apply."}
        </Callout>
      )}
      <Charts dashboard={dashboard} filters={filters} />
      {!agent && <AgentTotals dashboard={dashboard} range={range} />}
      <ApprovalQueue dashboard={dashboard} />
      <div className="grid items-start gap-3 md:grid-cols-2">
        <TopDenials dashboard={dashboard} filters={filters} />
        <FirstUses dashboard={dashboard} filters={filters} />
      </div>
      <RuntimesPanel environment={environment} agent={agent} />
    </div>
  );
}
