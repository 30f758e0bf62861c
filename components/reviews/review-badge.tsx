import { Badge, type Tone } from "@/components/ui/badge";
import type { ReviewSummary, RollbackStatus } from "@/lib/contracts/task-reviews";

type Look = { label: string; tone: Tone };

const REVIEW_LOOKS: Record<ReviewSummary["status"], Look> = {
  pending: { label: "Review required", tone: "warning" },
  accepted: { label: "Accepted", tone: "success" },
  rejected: { label: "Rejected", tone: "danger" },
};

export const ROLLBACK_LOOKS: Record<RollbackStatus, Look> = {
  asked: { label: "Rollback asked", tone: "warning" },
  done: { label: "Rolled back", tone: "neutral" },
  refused: { label: "Rollback refused", tone: "danger" },
};

export function ReviewBadges({ review: { status, rollback } }: { review: ReviewSummary }) {
  // Only a rejection asks for all of the writes, so only then does "Rolled back" speak for the task.
  const looks = [REVIEW_LOOKS[status], ...(rollback && status === "rejected" ? [ROLLBACK_LOOKS[rollback]] : [])];
  return looks.map(({ label, tone }) => (
    <Badge key={label} tone={tone}>
      {label}
    </Badge>
  ));
}
