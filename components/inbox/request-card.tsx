import { useEffect, useId, useRef } from "react";
import { Button, buttonStyles } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { toast } from "@/components/ui/toast";
import { ValueView } from "@/components/ui/value-view";
import type { Approval } from "@/lib/contracts/approvals";
import { useAnswer } from "./queries";
import { RequestBadges, Requester, Sentence } from "./request-heading";
import { linkTo, useSelectedId } from "./selection";
import { useSettled } from "./use-settled";
import { argumentsOf, fieldsOf } from "./wording";

/** Whether the arguments fit in a list with nothing held back. Only then can it be approved from there. */
export function isShownWhole(approval: Approval): boolean {
  const text = JSON.stringify(argumentsOf(approval), null, 1) ?? "";
  const mayHideCode = text.includes("[REDACTED:") && Object.keys(approval.kinds).length > 0;
  return !approval.args_cut && !mayHideCode && text.length <= 600 && text.split(/\n|\\n/).length <= 14;
}

export function isOneTap(approval: Approval): boolean {
  const { status, tier, cannot_approve, edited_args } = approval;
  return (
    status === "pending" && tier === "medium" && !cannot_approve && edited_args === undefined && isShownWhole(approval)
  );
}

/** `place` changes whenever the card moves. */
export function RequestCard({ approval, place }: { approval: Approval; place: string }) {
  const { id, status, digest } = approval;
  const heading = useId();
  const card = useRef<HTMLElement>(null);
  const isSelected = useSelectedId() === id;
  const isSettled = useSettled(place);
  const answer = useAnswer(approval);
  const args = argumentsOf(approval);
  useEffect(() => {
    if (isSelected) card.current?.scrollIntoView({ block: "nearest" });
  }, [isSelected]);

  // A toast, since the card of a request that someone else has answered is about to leave the list.
  const approve = () => answer.mutateAsync({ decision: "approve", digest }).catch(toast.failure);
  const isPending = status === "pending";
  return (
    <article
      ref={card}
      aria-labelledby={heading}
      aria-current={isSelected || undefined}
      className="relative flex scroll-m-4 flex-col gap-2 rounded-lg border bg-surface p-3.5 shadow-card hover:border-line-strong aria-[current]:border-accent"
    >
      <RequestBadges approval={approval} />
      <h2 id={heading} className="max-md:text-base">
        <Sentence approval={approval} />
      </h2>
      <Requester approval={approval} />
      {isPending && isShownWhole(approval) && Object.keys(fieldsOf(args)).length > 0 && (
        <ValueView value={args} className="border-t pt-2.5" />
      )}
      {isPending && approval.cannot_approve && <p className="text-muted text-xs">{approval.cannot_approve}</p>}
      <div className={cn(isPending ? "mt-1 grid auto-cols-fr grid-flow-col gap-2" : "contents")}>
        <a
          {...linkTo(id)}
          className={cn(
            isPending && buttonStyles(),
            "after:absolute after:inset-0",
            !isPending && "absolute inset-0 rounded-lg",
          )}
        >
          <span className={cn(!isPending && "sr-only")}>Review</span>
        </a>
        {isOneTap(approval) && (
          <Button
            variant="primary"
            className="relative"
            disabled={!isSettled || answer.isSuccess}
            pending={answer.isPending}
            onClick={approve}
          >
            Approve
          </Button>
        )}
      </div>
    </article>
  );
}
