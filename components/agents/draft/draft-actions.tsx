"use client";

import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import { downloadPolicy } from "@/components/agents/download-policy";
import { PAGE_DEFAULTS } from "@/components/agents/paths";
import { EnvironmentSelect } from "@/components/api/environment-select";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Menu, MenuItem } from "@/components/ui/menu";
import { useUrlState } from "@/components/ui/use-url-state";
import type { AgentDraft } from "./use-draft";

export function DraftActions({ draft }: { draft: AgentDraft }) {
  const { agent, environment, saved, session, unsaved, readOnly, conflict } = draft;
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
        {statusOf(draft)}
      </span>
      <EnvironmentSelect
        className="w-32 md:w-40"
        value={environment}
        onChange={(event) => whenSaved({ env: event.target.value })}
      />
      {!readOnly && (
        <Button
          variant="primary"
          disabled={!isEdited || Boolean(conflict)}
          onClick={() => whenSaved({ review: "draft" })}
        >
          Review and publish
        </Button>
      )}
      <Menu label="More actions">
        <MenuItem onSelect={() => downloadPolicy(agent, draft.source)}>
          <Download /> Export {isEdited ? "the draft" : "files"}
        </MenuItem>
        {!readOnly && (
          <MenuItem danger disabled={!isEdited} onSelect={() => setDiscarding(true)}>
            <Trash2 /> Discard the draft
          </MenuItem>
        )}
      </Menu>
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

function statusOf({ unsaved, error, conflict, saved }: AgentDraft): string | undefined {
  if (unsaved) return error || conflict ? "Not saved" : "Saving…";
  return saved.changed ? `Draft saved by ${saved.updated_by}` : undefined;
}
