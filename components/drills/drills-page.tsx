"use client";

import { Target } from "lucide-react";
import { isSamePlace, type Place } from "@/components/agents/place";
import { PlaceSelect } from "@/components/agents/place-select";
import { useCan } from "@/components/api/viewer";
import { NoAgentYet } from "@/components/connect/no-agent-yet";
import { Button } from "@/components/ui/button";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { StatTile } from "@/components/ui/stat-tile";
import { toast } from "@/components/ui/toast";
import { useUrlState } from "@/components/ui/use-url-state";
import { rateText } from "@/lib/policy/drills/patterns";
import { Checklist } from "./checklist";
import { FleetScores } from "./fleet-scores";
import { OwnDrills } from "./own-drills";
import { AllDrills, PatternCards } from "./pattern-cards";
import { useDrilledAgents, useDrillReport, useRunDrills } from "./queries";
import { Trend } from "./trend";

export function DrillsPage() {
  const [chosen, choose] = useUrlState({ agent: "", environment: "" });
  const agents = useDrilledAgents();
  const mayRun = useCan("agents.write");
  const items = agents.data?.items ?? [];
  const item = items.length === 1 ? items[0] : items.find((item) => isSamePlace(item, chosen));
  const place = item && { environment: item.environment, agent: item.agent };

  const actions = place && (
    <>
      <PlaceSelect items={items} value={place} onChange={choose} />
      {mayRun && <RunButton place={place} />}
    </>
  );
  return (
    <Page>
      <PageHeader
        title="Drills"
        description="What would get through if the agent misbehaved. Drills only ask the policy; nothing runs."
        back={place && items.length > 1 ? { href: "/drills", label: "All agents" } : undefined}
        actions={actions}
      />
      <QueryState
        query={agents}
        empty={
          <NoAgentYet icon={Target}>Each version is drilled in its review, and here once it is published.</NoAgentYet>
        }
      >
        {() =>
          place ? (
            <AgentDrills key={`${place.environment} ${place.agent}`} place={place} />
          ) : (
            <>
              <FleetScores items={items} />
              <OwnDrills />
            </>
          )
        }
      </QueryState>
    </Page>
  );
}

function RunButton({ place }: { place: Place }) {
  const run = useRunDrills(place);
  const record = () =>
    run.mutate(undefined, {
      onSuccess: (score) => toast.success(`Recorded: ${rateText(score)} blocked`),
      onError: toast.failure,
    });
  return (
    <Button pending={run.isPending} onClick={record}>
      Run now
    </Button>
  );
}

function AgentDrills({ place }: { place: Place }) {
  const query = useDrillReport(place);
  const { data } = query;
  return (
    <>
      <div className="grid grid-cols-2 gap-3 md:grid-cols-4">
        <StatTile
          label="Block rate"
          value={data && rateText(data)}
          hint={data && `${data.blocked} of ${data.blocked + data.through}, in version ${data.version}`}
        />
        <StatTile label="Got through" value={data?.through} hint="With at least one tool" />
        <StatTile label="Unproven" value={data?.unproven} hint="No valid call was found" />
        <StatTile label="Not applicable" value={data?.not_applicable} hint="They fit none of its tools" />
      </div>
      <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_22rem]">
        <div className="flex min-w-0 flex-col gap-5">
          <QueryState query={query}>
            {(report) => (
              <>
                <PatternCards place={place} report={report} />
                <AllDrills report={report} />
              </>
            )}
          </QueryState>
        </div>
        <div className="flex min-w-0 flex-col gap-5">
          <Checklist place={place} />
          <Trend place={place} />
          <OwnDrills />
        </div>
      </div>
    </>
  );
}
