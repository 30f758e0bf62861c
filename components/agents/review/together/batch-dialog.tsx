"use client";

import { type KeyboardEvent, useCallback, useState } from "react";
import { Changes } from "@/components/agents/review/changes";
import { Figures } from "@/components/agents/review/figures";
import { MessageInput } from "@/components/agents/review/message-input";
import { ReviewBody } from "@/components/agents/review/review-body";
import { Section } from "@/components/agents/review/section";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Dialog } from "@/components/ui/dialog";
import { textOf } from "@/components/ui/form";
import { formatNumber, plural } from "@/components/ui/format";
import { toast } from "@/components/ui/toast";
import { useFirstFew } from "@/components/ui/use-first-few";
import type { Batch } from "./batches";
import { DraftRow } from "./draft-row";
import { isWaiting, type ReviewedDraft, readyReviews, sharedChanges, whyBlocked, worstFirst } from "./reviewed-drafts";
import { useBatch } from "./use-batch";

const WORDS = {
  draft: {
    heading: "Drafts",
    drop: "Discard",
    dropped: "discarded",
    loss: "Everyone's unpublished edits to the ticked drafts are lost.",
  },
  proposal: {
    heading: "Proposals",
    drop: "Decline",
    dropped: "declined",
    loss: "The ticked ones would have to be proposed again.",
  },
};

/** One review for many texts. Each is still published by itself, so one that is refused holds up no other. */
export function BatchDialog({ batch, onClose }: { batch: Batch; onClose: () => void }) {
  const { of, environment } = batch;
  const words = WORDS[of];
  const { drafts, settle } = useBatch(batch);
  const [listed, more] = useFirstFew(worstFirst(drafts), 25, 100);
  const [leftOut, setLeftOut] = useState(new Set<string>());
  const [opened, setOpened] = useState<ReviewedDraft>();
  const [discarding, setDiscarding] = useState(false);
  const toggle = useCallback((agent: string) => {
    setLeftOut((before) => {
      const after = new Set(before);
      return after.delete(agent) ? after : after.add(agent);
    });
  }, []);

  const chosen = drafts.filter(({ agent }) => !leftOut.has(agent));
  const ready = readyReviews(chosen);
  const blocked = drafts.filter(whyBlocked);
  const waiting = drafts.filter(isWaiting).length;
  const isBusy = waiting > 0 || settle.isPending;
  const proposes = of === "draft" && drafts.some(({ review }) => review?.second_person);

  async function finish(some: ReviewedDraft[], act: (draft: ReviewedDraft) => unknown, outcome: string) {
    const done = await settle.mutateAsync({ chosen: some, act });
    if (done > 0) toast.success(`${plural(done, of)} ${outcome}`);
    if (done === drafts.length) onClose();
  }

  function publish(values: FormData) {
    const message = textOf(values, "message");
    return finish(
      chosen.filter((draft) => !whyBlocked(draft)),
      ({ candidate, review }) => review && candidate?.publish(review, message),
      proposes ? "proposed" : `published to ${environment}`,
    );
  }

  function drop({ candidate, error }: ReviewedDraft) {
    if (!candidate) throw error;
    return candidate.drop();
  }

  return (
    <Dialog
      open
      onOpenChange={onClose}
      size="large"
      title={`Publish ${of}s to ${environment}`}
      description={`Each is compared with its live version.${proposes ? " A second person must publish them." : ""}`}
      onSubmit={publish}
      footer={
        <div className="flex w-full flex-wrap justify-end gap-2 max-md:*:grow">
          {of === "draft" && <MessageInput />}
          <Button disabled={isBusy || chosen.length === 0} onClick={() => setDiscarding(true)}>
            {words.drop}…
          </Button>
          <Button type="submit" variant="primary" disabled={isBusy || ready.length === 0} pending={settle.isPending}>
            {proposes ? "Propose" : "Publish"} {plural(ready.length, of)}
          </Button>
        </div>
      }
    >
      <div className="flex flex-col gap-5">
        {waiting > 0 && (
          <label className="text-muted">
            Reviewed {formatNumber(drafts.length - waiting)} of {formatNumber(drafts.length)}…
            <progress value={drafts.length - waiting} max={drafts.length} className="mt-1.5 block" />
          </label>
        )}
        {settle.isPending && (
          <Callout role="status">{plural(chosen.length, of)} to go. Keep this tab open until it is done.</Callout>
        )}
        {blocked.length > 0 && (
          <Callout tone="danger" title={`${plural(blocked.length, of)} can't be published`}>
            The list below says why. What is live for {blocked.length === 1 ? "that agent" : "those agents"} stays live.
          </Callout>
        )}
        {!isBusy && ready.length > 0 && (
          <>
            <Figures reviews={ready} />
            <Changes changes={sharedChanges(ready)} />
          </>
        )}
        <Section title={words.heading} badge={drafts.length}>
          <fieldset disabled={settle.isPending} onKeyDown={ignoreEnterOnTicks} className="min-w-0 rounded-lg border">
            <Checkbox
              label="Include all"
              className="w-full border-b px-3 py-2 text-muted"
              checked={chosen.length === drafts.length}
              onChange={({ target }) => setLeftOut(new Set(target.checked ? [] : drafts.map(({ agent }) => agent)))}
            />
            <ul className="divide-y">
              {listed.map((draft) => (
                <DraftRow
                  key={draft.agent}
                  reviewed={draft}
                  environment={environment}
                  isChosen={!leftOut.has(draft.agent)}
                  onToggle={toggle}
                  onOpen={setOpened}
                />
              ))}
            </ul>
            {more}
          </fieldset>
        </Section>
      </div>
      {opened && (
        <Dialog open onOpenChange={() => setOpened(undefined)} size="large" title={`The ${of} for ${opened.agent}`}>
          <ReviewBody review={opened.review} error={opened.error} />
        </Dialog>
      )}
      <ConfirmDialog
        open={discarding}
        onOpenChange={setDiscarding}
        title={`${words.drop} ${plural(chosen.length, of)}?`}
        description={`${words.loss} What is live stays live.`}
        confirmLabel={words.drop}
        danger
        onConfirm={() => finish(chosen, drop, words.dropped)}
      />
    </Dialog>
  );
}

/** It would submit the form, and so publish. */
function ignoreEnterOnTicks(event: KeyboardEvent) {
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
}
