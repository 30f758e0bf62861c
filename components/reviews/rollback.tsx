import { Undo2 } from "lucide-react";
import { useState } from "react";
import { useCan } from "@/components/api/viewer";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Code } from "@/components/ui/code-block";
import { RelativeTime } from "@/components/ui/relative-time";
import { VisibleText } from "@/components/ui/visible-text";
import type { ReviewedArtifact } from "@/lib/contracts/task-reviews";
import { NoteDialog } from "./note-dialog";
import { useAskRollback, useRollbacks } from "./queries";
import { ROLLBACK_LOOKS } from "./review-badge";

type Write = { requestId: string; eventId: string };

/** For a write's event on the timeline: how its rollback stands, or the way to ask for one. */
export function WriteActions({ writeId, ...write }: Write & { writeId: string }) {
  const rollbacks = useRollbacks(write.requestId).data?.items;
  const rollback = rollbacks?.find(({ write_id }) => write_id === writeId);
  if (rollback) return <RollbackState rollback={rollback} {...write} />;
  return rollbacks && <RollbackButton label="Roll back this write" {...write} />;
}

export function RollbackState({ rollback, ...write }: Write & { rollback: NonNullable<ReviewedArtifact["rollback"]> }) {
  const { status, reason, at } = rollback;
  const { label, tone } = ROLLBACK_LOOKS[status];
  const title = (
    <>
      {label} · <RelativeTime time={at} />
    </>
  );
  const again = status === "refused" && <RollbackButton label="Ask again" {...write} />;
  return (
    <Callout tone={tone} title={title} action={again} role="status">
      {status === "asked" && (
        <>
          No runtime has confirmed it, so assume that the write still stands. The next one to connect on the agent's
          state folder undoes it; so does <Code>gatehouse rollback</Code> there.
        </>
      )}
      {status === "done" && "The runtime has confirmed that this write is undone."}
      {status === "refused" && <VisibleText text={reason ?? "The runtime gave no reason."} />}
    </Callout>
  );
}

function RollbackButton({ label, requestId, eventId }: Write & { label: string }) {
  const [isAsking, setAsking] = useState(false);
  const ask = useAskRollback(requestId);
  if (!useCan("approvals.decide")) return null;
  return (
    <>
      <Button size="sm" className="w-fit" onClick={() => setAsking(true)}>
        <Undo2 /> {label}
      </Button>
      {isAsking && (
        <NoteDialog
          title="Roll back this write?"
          description="A runtime on the agent's machine puts the file back as it was. It refuses if the file has changed since."
          confirmLabel="Roll back"
          onConfirm={(note) => ask.mutateAsync({ event_id: eventId, note })}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
