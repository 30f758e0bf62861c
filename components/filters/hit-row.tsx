import { useState } from "react";
import type { Place } from "@/components/agents/place";
import { useCan } from "@/components/api/viewer";
import { eventPath } from "@/components/shell/paths";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Link } from "@/components/ui/link";
import { RelativeTime } from "@/components/ui/relative-time";
import { VisibleText } from "@/components/ui/visible-text";
import type { FilterHit } from "@/lib/contracts/filters";
import { FIXED_CHECKS } from "@/lib/filters/names";
import { ExceptionDialog } from "./exception-dialog";
import { useMarkHit } from "./queries";
import { filterWords, hitWords } from "./words";

export function HitRow({ place, hit }: { place: Place; hit: FilterHit }) {
  const canReview = useCan("agents.write") && !FIXED_CHECKS.includes(hit.filter);
  const mark = useMarkHit(hit.id);
  const [excepting, setExcepting] = useState(false);
  const where = [hit.tool ?? "The final answer", hit.path].filter(Boolean).join(" › ");

  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
      <div className="flex min-w-0 flex-1 basis-72 flex-col gap-1">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <span className="font-medium">{filterWords(hit.filter)}</span>
          <Badge tone={hit.mode === "enforce" ? "neutral" : "warning"}>{hitWords(hit)}</Badge>
          {hit.false_alarm && <Badge tone="accent">False alarm</Badge>}
        </p>
        <VisibleText text={hit.context} className="wrap-anywhere font-mono text-xs" />
        <p className="wrap-anywhere text-muted text-xs">
          <VisibleText text={where} /> · <RelativeTime time={hit.occurred_at} />
          {hit.request_id && (
            <>
              {" · "}
              <Link className="link" href={eventPath(hit.request_id, hit.id)}>
                Timeline
              </Link>
            </>
          )}
        </p>
        <ErrorCallout error={mark.error} />
      </div>
      {canReview && (
        <div className="flex gap-2">
          {hit.false_alarm && (
            <Button size="sm" onClick={() => setExcepting(true)}>
              Add an exception
            </Button>
          )}
          <Button size="sm" pending={mark.isPending} onClick={() => mark.mutate(!hit.false_alarm)}>
            {hit.false_alarm ? "Unmark" : "Mark as a false alarm"}
          </Button>
        </div>
      )}
      {excepting && <ExceptionDialog place={place} hit={hit} onClose={() => setExcepting(false)} />}
    </li>
  );
}
