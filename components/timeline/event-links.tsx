import { DeniedCallActions } from "@/components/agents/denied-call-actions";
import { useCan } from "@/components/api/viewer";
import { approvalPath } from "@/components/inbox/selection";
import { ButtonLink } from "@/components/ui/button";
import type { StoredEvent } from "@/lib/ledger/event";

/** What a person can do next about an event. */
export function EventLinks({ event }: { event: StoredEvent }) {
  const canAnswer = useCan("approvals.read");
  const canReadLog = useCan("audit.read");
  const links = [
    canAnswer &&
      event.outcome === "approval" &&
      event.approval_id && { label: "Open in the inbox", href: approvalPath(encodeURIComponent(event.approval_id)) },
    canReadLog && event.type === "filter" && { label: "See all filter hits", href: "/filters" },
  ].flatMap((link) => link || []);
  if (links.length === 0) return <DeniedCallActions key={event.id} event={event} />;
  return (
    <div className="flex flex-wrap gap-2">
      {links.map(({ label, href }) => (
        <ButtonLink key={label} href={href} prefetch={false} size="sm">
          {label}
        </ButtonLink>
      ))}
    </div>
  );
}
