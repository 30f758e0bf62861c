import { Badge } from "@/components/ui/badge";
import { OutcomeBadge } from "@/components/ui/tier-badge";
import { VisibleText } from "@/components/ui/visible-text";
import type { StoredEvent } from "@/lib/ledger/event";
import { verdictOf } from "./wording";

export function EventBadge({ event }: { event: StoredEvent }) {
  if (event.type === "decision" && event.outcome) return <OutcomeBadge outcome={event.outcome} />;
  const verdict = verdictOf(event);
  return (
    verdict && (
      <Badge tone={verdict.tone}>
        <VisibleText text={verdict.label} className="whitespace-nowrap" />
      </Badge>
    )
  );
}
