import { useState } from "react";
import { useCan } from "@/components/api/viewer";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { plural } from "@/components/ui/format";
import type { TaskReview } from "@/lib/contracts/task-reviews";
import { NoteDialog } from "./note-dialog";
import { useDecide } from "./queries";

export function DecisionBar({ review: { id, artifacts, cannot_decide } }: { review: TaskReview }) {
  const [asking, setAsking] = useState<"accept" | "reject">();
  const decide = useDecide(id);
  if (!useCan("approvals.decide")) return null;
  const writes = artifacts.filter(({ write_id, rollback }) => write_id && rollback?.status !== "done").length;
  const reject = writes > 0 ? "Roll back" : "Reject";
  const wording = {
    accept: { title: "Accept this work?", description: "What the task did stays as it is.", confirmLabel: "Accept" },
    reject: {
      title: `${reject} this work?`,
      confirmLabel: reject,
      description:
        writes > 0
          ? `This rejects the work, and asks the runtime to undo ${plural(writes, "file write")}. Nothing else that the task did is undone.`
          : "The rejection is logged. The task has no write that Gatehouse can undo.",
    },
  };
  return (
    <fieldset aria-label="Your decision" className="sticky bottom-(--bottom-bar) z-10 min-w-0 border-t bg-surface">
      <div className="mx-auto flex max-w-3xl gap-2 px-4 py-3 max-md:*:flex-1 md:justify-end md:px-8">
        {cannot_decide ? (
          <Callout className="flex-1">{cannot_decide}</Callout>
        ) : (
          <>
            <Button size="lg" onClick={() => setAsking("reject")}>
              {reject}
            </Button>
            <Button size="lg" variant="primary" onClick={() => setAsking("accept")}>
              Accept
            </Button>
          </>
        )}
      </div>
      {asking && (
        <NoteDialog
          {...wording[asking]}
          isAcceptance={asking === "accept"}
          onConfirm={(note) => decide.mutateAsync({ decision: asking, note })}
          onClose={() => setAsking(undefined)}
        />
      )}
    </fieldset>
  );
}
