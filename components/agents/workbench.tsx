"use client";

import { useRef } from "react";
import { useCan } from "@/components/api/viewer";
import { ChecklistLink } from "@/components/drills/checklist-link";
import { BreakerNotice } from "@/components/monitoring/breaker-notice";
import { RuntimesCard } from "@/components/monitoring/runtimes";
import { PolicyForms } from "@/components/policy-forms/policy-forms";
import { Badge } from "@/components/ui/badge";
import { PageHeader } from "@/components/ui/page";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import { useUrlState } from "@/components/ui/use-url-state";
import type { Draft } from "@/lib/contracts/drafts";
import { AgentLinks } from "./agent-links";
import { DraftActions } from "./draft/draft-actions";
import { DraftEditor } from "./draft/draft-editor";
import { DraftNotices } from "./draft/draft-notices";
import { useDraft } from "./draft/use-draft";
import type { EditorHandle } from "./editor/yaml-editor";
import { ObservingBanner } from "./observing-banner";
import { PAGE_DEFAULTS } from "./paths";
import { Proposals } from "./review/proposals";
import { ReviewDialog } from "./review/review-dialog";
import { Rollout } from "./rollout";
import { Simulator } from "./simulator";
import { VersionTable } from "./versions/version-table";

/** One agent in one environment: its draft, its versions and its runtimes. */
export function Workbench({ initial }: { initial: Draft }) {
  const draft = useDraft(initial);
  const { agent, environment, saved } = draft;
  const [{ tab, review }, setPage] = useUrlState(PAGE_DEFAULTS);
  const editor = useRef<EditorHandle>(null);
  const canMonitor = useCan("monitoring.read");
  const live = saved.live_version;
  const besideEditor = "grid items-start gap-4 xl:grid-cols-2";

  return (
    <>
      <PageHeader
        back={{ href: "/agents", label: "Agents" }}
        title={agent}
        badges={
          <>
            <Badge tone={live ? "accent" : "neutral"}>{live ? `Version ${live} is live` : "Not published"}</Badge>
            <Rollout agent={agent} environment={environment} version={live} />
            {live > 0 && <ChecklistLink agent={agent} environment={environment} />}
            {live > 0 && <AgentLinks place={{ agent, environment }} except="Policy" />}
          </>
        }
        actions={<DraftActions draft={draft} />}
      />
      {canMonitor && <BreakerNotice place={{ agent, environment }} />}
      <ObservingBanner draft={draft} />
      <Proposals agent={agent} />
      <DraftNotices draft={draft} />
      <Tabs value={tab} onValueChange={(next) => setPage({ tab: next })}>
        <TabList aria-label="Agent">
          <Tab value="policy">Policy</Tab>
          <Tab value="simulator">Simulator</Tab>
          <Tab value="versions">Versions</Tab>
          <Tab value="runtimes">Runtimes</Tab>
        </TabList>
        <TabPanel value="policy">
          <div className={besideEditor}>
            <PolicyForms draft={draft} />
            <DraftEditor draft={draft} editor={editor} />
          </div>
        </TabPanel>
        <TabPanel value="simulator">
          <div className={besideEditor}>
            <Simulator draft={draft} onLine={(line) => editor.current?.goToLine(line)} />
            <DraftEditor draft={draft} editor={editor} />
          </div>
        </TabPanel>
        <TabPanel value="versions">
          <VersionTable agent={agent} environment={environment} />
        </TabPanel>
        <TabPanel value="runtimes">
          <RuntimesCard agent={agent} />
        </TabPanel>
      </Tabs>
      {review && !draft.readOnly && (
        <ReviewDialog
          agent={agent}
          environment={environment}
          source={saved.source}
          baseVersion={saved.base_version}
          onClose={() => setPage({ review: "" })}
        />
      )}
    </>
  );
}
