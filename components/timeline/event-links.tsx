import { DeniedCallActions } from "@/components/agents/denied-call-actions";
import { useCan } from "@/components/api/viewer";
import { approvalPath } from "@/components/inbox/selection";
import { reviewPath } from "@/components/reviews/paths";
import { WriteActions } from "@/components/reviews/rollback";
import { ButtonLink } from "@/components/ui/button";
import type { StoredEvent } from "@/lib/ledger/event";

/** What a person can do next about an event. */
export function EventLinks({ event }: { event: StoredEvent }) {
  const canAnswer = useCan("approvals.read");
  const canReadLog = useCan("audit.read");
  const { request_id, detail } = event;
  if (event.type === "artifact" && request_id && typeof detail?.write_id === "string") {
    return <WriteActions key={event.id} requestId={request_id} eventId={event.id} writeId={detail.write_id} />;
  }
  const links = [
    event.type === "review" &&
      typeof detail?.review_id === "string" && { label: "Open the review", href: reviewPath(detail.review_id) },
    canAnswer &&
      event.outcome === "approval" &&
      event.approval_id && { label: "Open in the inbox", href: approvalPath(encodeURIComponent(event.approval_id)) },
    canReadLog && event.type === "filter" && { label: "See all filter hits", href: "/filters" },
  ].flatMap((link) => link || []);
  if (links.length === 0) return <DeniedCallActions key={event.id} event={event} />;
  return (
    <div className="flex flex-wrap gap-2">
      {links.map(({ label, href }) => (
        <ButtonLink key={label} href={href} size="sm">
          {label}
        </ButtonLink>
      ))}
    </div>
  );
}
