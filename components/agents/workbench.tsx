"use client";

import { useRef, useState } from "react";
import { useEnvironments } from "@/components/api/environments";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Select } from "@/components/ui/input";
import { PageHeader } from "@/components/ui/page";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import { useUrlState } from "@/components/ui/use-url-state";
import type { Draft } from "@/lib/contracts/drafts";
import { DraftEditor } from "./draft/draft-editor";
import { DraftNotices } from "./draft/draft-notices";
import { type AgentDraft, useDraft } from "./draft/use-draft";
import type { EditorHandle } from "./editor/yaml-editor";
import { PAGE_DEFAULTS } from "./paths";
import { ReviewDialog } from "./review/review-dialog";
import { Rollout, RuntimeTable } from "./runtime-table";
import { VersionTable } from "./versions/version-table";

/** One agent in one environment: its draft, its versions and its runtimes. */
export function Workbench({ initial }: { initial: Draft }) {
  const draft = useDraft(initial);
  const { agent, environment, saved } = draft;
  const [{ tab, review }, setPage] = useUrlState(PAGE_DEFAULTS);
  const editor = useRef<EditorHandle>(null);
  const live = saved.live_version;

  return (
    <>
      <PageHeader
        back={{ href: "/agents", label: "Agents" }}
        title={agent}
        badges={
          <>
            <Badge tone={live ? "accent" : "neutral"}>{live ? `Version ${live} is live` : "Not published"}</Badge>
            <Rollout agent={agent} environment={environment} version={live} />
          </>
        }
        actions={<DraftActions draft={draft} />}
      />
      <DraftNotices draft={draft} />
      <Tabs value={tab} onValueChange={(next) => setPage({ tab: next })}>
        <TabList aria-label="Agent">
          <Tab value="policy">Policy</Tab>
          <Tab value="versions">Versions</Tab>
          <Tab value="runtimes">Runtimes</Tab>
        </TabList>
        <TabPanel value="policy">
          <DraftEditor draft={draft} editor={editor} />
        </TabPanel>
        <TabPanel value="versions">
          <VersionTable agent={agent} environment={environment} />
        </TabPanel>
        <TabPanel value="runtimes">
          <RuntimeTable agent={agent} />
        </TabPanel>
      </Tabs>
      {review && (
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

function DraftActions({ draft }: { draft: AgentDraft }) {
  const { environment, saved, session, unsaved, readOnly, conflict } = draft;
  const environments = useEnvironments();
  const [, setPage] = useUrlState(PAGE_DEFAULTS);
  const [discarding, setDiscarding] = useState(false);
  const isEdited = saved.changed || unsaved;

  /** Goes on only once the server holds what the page shows; otherwise a notice says why not. */
  async function whenSaved(changes: Partial<typeof PAGE_DEFAULTS>) {
    await session.sync().catch(() => {});
    const now = session.read();
    if (now.source === now.saved.source) setPage(changes);
  }

  return (
    <>
      <span role="status" className="text-muted text-xs max-md:order-last max-md:w-full max-md:empty:hidden">
        {unsaved
          ? draft.error || conflict
            ? "Not saved"
            : "Saving…"
          : saved.changed && `Draft saved by ${saved.updated_by}`}
      </span>
      <Select aria-label="Environment" value={environment} onChange={(event) => whenSaved({ env: event.target.value })}>
        {[...new Set([...environments, environment])].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
      {!readOnly && isEdited && <Button onClick={() => setDiscarding(true)}>Discard</Button>}
      {!readOnly && (
        <Button
          variant="primary"
          disabled={!isEdited || Boolean(conflict)}
          onClick={() => whenSaved({ review: "draft" })}
        >
          Review and publish
        </Button>
      )}
      <ConfirmDialog
        open={discarding}
        onOpenChange={setDiscarding}
        title="Discard this draft?"
        description={`Everyone's unpublished edits to it in ${environment} are lost. What is live stays live.`}
        confirmLabel="Discard draft"
        danger
        onConfirm={session.discard}
      />
    </>
  );
}
