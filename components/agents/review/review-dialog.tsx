"use client";

import { useState } from "react";
import { usePublish } from "@/components/agents/queries";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { textOf } from "@/components/ui/form";
import { toast } from "@/components/ui/toast";
import { MessageInput } from "./message-input";
import { obstacleTo } from "./obstacle";
import { isPublishable, ReviewBody } from "./review-body";
import { useReview } from "./use-review";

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
  const obstacle = review && obstacleTo(review, agent, baseVersion);

  async function submit(values: FormData) {
    if (!review) return;
    // The mutation holds any error, and the footer shows it.
    const sent = await publish.mutateAsync({ review, message: textOf(values, "message") }).catch(() => undefined);
    if (!sent) return;
    const { version } = sent;
    toast.success(
      version ? `Version ${version} is live in ${environment}` : "Proposed. Someone else can now publish it.",
    );
    onClose();
    if (version) onPublished?.(version);
  }

  return (
    <Dialog
      open
      onOpenChange={onClose}
      size="large"
      title={`Publish ${agent} to ${environment}`}
      description={
        review &&
        `${review.live_version ? `Compared with version ${review.live_version}, which is live.` : "Nothing is live there yet."}${review.second_person ? " A second person must publish it." : ""}`
      }
      onSubmit={submit}
      footer={
        <div className="flex w-full flex-wrap gap-2">
          <ErrorCallout error={publish.error} className="w-full" />
          <MessageInput defaultValue={message} />
          <Button
            type="submit"
            variant="primary"
            disabled={!isPublishable(state) || Boolean(obstacle)}
            pending={publish.isPending}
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
