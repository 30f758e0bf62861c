import { memo } from "react";
import { studioPath } from "@/components/agents/paths";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { formatNumber, plural } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { Skeleton } from "@/components/ui/skeleton";
import { VisibleText } from "@/components/ui/visible-text";
import type { Review } from "@/lib/contracts/reviews";
import { isWaiting, type ReviewedDraft, whyBlocked } from "./reviewed-drafts";

type DraftRowProps = {
  reviewed: ReviewedDraft;
  environment: string;
  isChosen: boolean;
  onToggle: (agent: string) => void;
  onOpen: (reviewed: ReviewedDraft) => void;
};

export const DraftRow = memo(function DraftRow({ reviewed, environment, isChosen, onToggle, onOpen }: DraftRowProps) {
  const { agent, candidate, review } = reviewed;
  const blocked = whyBlocked(reviewed);
  return (
    <li aria-label={agent} className="flex items-center gap-3 py-2 pr-2 pl-3">
      <Checkbox aria-label={`Include ${agent}`} checked={isChosen} onChange={() => onToggle(agent)} />
      <div className="wrap-anywhere min-w-0 flex-1">
        <div className="flex flex-wrap items-center gap-x-1.5 gap-y-1">
          <Link href={studioPath(agent, { env: environment })} className="mr-1 font-medium hover:underline">
            {agent}
          </Link>
          {review && <Findings review={review} />}
        </div>
        {isWaiting(reviewed) && <Skeleton className="w-40" />}
        {blocked && <VisibleText text={blocked} className="block text-deny text-xs" />}
        {!blocked && candidate?.origin && <VisibleText text={candidate.origin} className="block text-muted text-xs" />}
      </div>
      <Button
        size="sm"
        variant="ghost"
        aria-label={`Details of ${agent}`}
        disabled={isWaiting(reviewed)}
        onClick={() => onOpen(reviewed)}
      >
        Details
      </Button>
    </li>
  );
});

function Findings({ review: { live_version, changes, drills, replay, lint } }: { review: Review }) {
  const count = (direction: string) => changes.filter((change) => change.direction === direction).length;
  const [wider, narrower] = [count("wider"), count("narrower")];
  const opened = drills.open.filter((drill) => drill.is_new).length;
  const flipped = replay.wider + replay.narrower;
  return (
    <>
      {live_version === 0 && <Badge tone="accent">New</Badge>}
      {wider > 0 && <Badge tone="severe">{formatNumber(wider)} wider</Badge>}
      {narrower > 0 && <Badge tone="success">{formatNumber(narrower)} narrower</Badge>}
      {opened > 0 && <Badge tone="danger">{plural(opened, "drill")} newly through</Badge>}
      {flipped > 0 && <Badge>{plural(flipped, "call")} decided differently</Badge>}
      {lint.length > 0 && <Badge tone="warning">{plural(lint.length, "lint finding")}</Badge>}
    </>
  );
}
