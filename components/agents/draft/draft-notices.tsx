"use client";

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { studioPath } from "@/components/agents/paths";
import { readVersion, useDeployments } from "@/components/agents/queries";
import { TextDiff } from "@/components/agents/review/text-diff";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { mergeTexts } from "./merge-texts";
import type { AgentDraft } from "./use-draft";

/** Whatever stands between the draft and being saved or published. */
export function DraftNotices({ draft }: { draft: AgentDraft }) {
  const { conflict, saved, session, source } = draft;
  if (conflict) {
    return (
      <div role="alert" className="flex flex-col gap-2">
        <Callout
          tone="warning"
          title={`${conflict.updated_by ?? "Someone"} changed the same lines`}
          action={
            <div className="flex gap-2">
              <Button size="sm" onClick={() => session.resolve("theirs")}>
                Take theirs
              </Button>
              <Button size="sm" onClick={() => session.resolve("mine")}>
                Keep mine
              </Button>
            </div>
          }
        >
          Your edits are not saved. Keeping yours would change their text like this:
        </Callout>
        <TextDiff before={conflict.source} after={source} />
      </div>
    );
  }
  return (
    <>
      {draft.unsaved && (
        <ErrorCallout
          title="Your edits are not saved"
          error={draft.error}
          action={
            <Button size="sm" onClick={() => session.setSource(source)}>
              Try again
            </Button>
          }
        />
      )}
      {saved.base_version !== saved.live_version && <Overtaken draft={draft} />}
      {saved.live_version === 0 && !saved.changed && <LiveElsewhere draft={draft} />}
    </>
  );
}

function LiveElsewhere({ draft: { agent, environment } }: { draft: AgentDraft }) {
  const elsewhere = useDeployments(agent).filter((live) => live.environment !== environment);
  if (elsewhere.length === 0) return null;
  return (
    <Callout
      title={`${agent} has no policy in ${environment}`}
      action={elsewhere.map(({ environment: env }) => (
        <ButtonLink size="sm" key={env} href={studioPath(agent, { env })}>
          Open it in {env}
        </ButtonLink>
      ))}
    >
      Write one here, or promote a version from the Versions tab.
    </Callout>
  );
}

function Overtaken({ draft: { agent, saved, session, readOnly } }: { draft: AgentDraft }) {
  const { base_version, live_version } = saved;
  const [clashing, setClashing] = useState<string>();
  const takeIn = useMutation({
    async mutationFn() {
      const base = base_version > 0 ? (await readVersion(agent, base_version)).source : "";
      const live = (await readVersion(agent, live_version)).source;
      const merged = mergeTexts(base, session.read().source, live);
      if (merged === undefined) setClashing(live);
      else await session.rebase(merged, live_version);
    },
  });
  return (
    <>
      <Callout
        tone="warning"
        title={`Version ${live_version} was published after this draft began`}
        action={
          !readOnly && (
            <Button size="sm" pending={takeIn.isPending} onClick={() => takeIn.mutate()}>
              Take in its changes
            </Button>
          )
        }
      >
        The draft can't be published until it takes that version in.
      </Callout>
      <ErrorCallout error={takeIn.error} />
      {clashing !== undefined && (
        <ConfirmDialog
          open
          onOpenChange={() => setClashing(undefined)}
          className="md:max-w-3xl"
          title={`Version ${live_version} changed the same lines`}
          description="Keep the draft as it is, and publishing it will change that version as shown. Or cancel, and edit or discard the draft."
          confirmLabel="Keep the draft"
          onConfirm={() => session.rebase(session.read().source, live_version)}
        >
          <TextDiff before={clashing} after={session.read().source} />
        </ConfirmDialog>
      )}
    </>
  );
}
