"use client";

import { useState } from "react";
import { usePropose, usePublish } from "@/components/agents/queries";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { textOf } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { toast } from "@/components/ui/toast";
import { isPublishable, ReviewBody } from "./review-body";
import { useReview } from "./use-review";

export const REVIEW_SIZE = "md:top-[5dvh] md:max-h-[90dvh] md:max-w-3xl";

type ReviewDialogProps = {
  agent: string;
  environment: string;
  source: string;
  /** The live version that a draft began from. */
  baseVersion?: number;
  /** False for an earlier version, to which the catalogue must add nothing. */
  pin?: boolean;
  message?: string;
  onClose: () => void;
  onPublished?: (version: number) => void;
};

export function ReviewDialog({ agent, environment, message, onClose, onPublished, ...given }: ReviewDialogProps) {
  // Someone may edit the draft meanwhile; what is published is what was on the screen.
  const [{ source, baseVersion, pin = true }] = useState(given);
  const state = useReview(source, environment, pin);
  const { review } = state;
  const publish = usePublish();
  const propose = usePropose();
  const obstacle = review && obstacleTo(review, agent, baseVersion);

  async function submit(values: FormData) {
    if (!review) return;
    const body = {
      source: review.source,
      pin: false,
      environment,
      message: textOf(values, "message"),
      base_version: review.live_version,
    };
    try {
      if (review.second_person) {
        await propose.mutateAsync(body);
        toast.success("Proposed. Someone else can now publish it.");
        onClose();
        return;
      }
      const { version } = await publish.mutateAsync(body);
      toast.success(`Version ${version} is live in ${environment}`);
      onClose();
      onPublished?.(version);
    } catch {
      // The mutation holds the error, and the footer shows it.
    }
  }

  return (
    <Dialog
      open
      onOpenChange={onClose}
      className={REVIEW_SIZE}
      title={`Publish ${agent} to ${environment}`}
      description={
        review &&
        `${review.live_version ? `Compared with version ${review.live_version}, which is live.` : "Nothing is live there yet."}${review.second_person ? " A second person must publish it." : ""}`
      }
      onSubmit={submit}
      footer={
        <div className="flex w-full flex-wrap gap-2">
          <ErrorCallout error={publish.error ?? propose.error} className="w-full" />
          <Input
            name="message"
            aria-label="Message"
            placeholder="What changed, and why"
            defaultValue={message}
            maxLength={1000}
            autoComplete="off"
            className="flex-1 basis-40"
          />
          <Button
            type="submit"
            variant="primary"
            disabled={!isPublishable(state) || Boolean(obstacle)}
            pending={publish.isPending || propose.isPending}
          >
            {review?.second_person ? "Propose" : "Publish"}
          </Button>
        </div>
      }
    >
      {obstacle && <Callout tone="danger" title={obstacle} className="mb-4" />}
      <ReviewBody {...state} />
    </Dialog>
  );
}

function obstacleTo(review: { agent: string; live_version: number }, agent: string, baseVersion: number | undefined) {
  if (review.agent !== agent) return `This is the draft of ${agent}, but its text names ${review.agent}.`;
  if (baseVersion === undefined || baseVersion === review.live_version) return undefined;
  return `Version ${review.live_version} was published after this draft began. Take in its changes on the agent's page first.`;
}
