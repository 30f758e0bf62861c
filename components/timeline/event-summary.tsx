import { VisibleText } from "@/components/ui/visible-text";
import type { StoredEvent } from "@/lib/ledger/event";
import { gistOf, kindOf, subjectOf } from "./wording";

/** An event's icon and two lines, for a row of fixed height. */
export function EventSummary({ event }: { event: StoredEvent }) {
  const { label, Icon } = kindOf(event);
  const subject = subjectOf(event);
  return (
    <>
      <Icon className="size-4 shrink-0 text-muted" />
      <span className="min-w-0 flex-1">
        <span className="flex items-baseline gap-1.5">
          <span className="max-w-full shrink-0 truncate font-medium">{label}</span>{" "}
          {subject && <VisibleText text={subject} className="truncate whitespace-nowrap font-mono text-xs" />}
        </span>{" "}
        <VisibleText text={gistOf(event)} className="block truncate whitespace-nowrap text-muted text-xs" />
      </span>
    </>
  );
}
