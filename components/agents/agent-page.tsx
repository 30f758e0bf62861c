"use client";

import { Page } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { useUrlState } from "@/components/ui/use-url-state";
import { useInitialDraft } from "./draft/use-draft";
import { PAGE_DEFAULTS } from "./paths";
import { VersionView } from "./versions/version-view";
import { Workbench } from "./workbench";

export function AgentPage({ agent }: { agent: string }) {
  const [{ env, version }] = useUrlState(PAGE_DEFAULTS);
  if (version) return <VersionView key={version} agent={agent} environment={env} version={Number(version)} />;
  return <DraftPage key={`${env} ${agent}`} agent={agent} environment={env} />;
}

function DraftPage({ agent, environment }: { agent: string; environment: string }) {
  return (
    <Page width="full">
      <QueryState query={useInitialDraft(agent, environment)}>
        {(initial) => <Workbench initial={initial} />}
      </QueryState>
    </Page>
  );
}
