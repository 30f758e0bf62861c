import { useState } from "react";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { Input } from "@/components/ui/input";
import { toast } from "@/components/ui/toast";
import { ValueView } from "@/components/ui/value-view";
import type { Group } from "./grouping";
import { useAnswerSeveral } from "./queries";
import { isOneTap, isShownWhole } from "./request-card";
import { Requester, Sentence } from "./request-heading";
import { useKeptText } from "./use-kept-text";
import { useSettled } from "./use-settled";
import { argumentsOf } from "./wording";

const MOST_AT_ONCE = 100;

export default function BulkDialog({ group, onClose }: { group: Group; onClose: () => void }) {
  const listed = group.slice(0, MOST_AT_ONCE);
  const [{ tier, tool, agent }] = group;
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const [note, setNote] = useKeptText(`note ${agent} ${tool}`);
  const answer = useAnswerSeveral();
  const isReady = useSettled("open") && !answer.isPending;
  const chosen = listed.filter(({ id }) => !leftOut.includes(id));
  const approvable = chosen.filter((approval) => isOneTap(approval) && !approval.passkey);

  async function send(decision: "approve" | "reject", approvals: typeof listed) {
    const ids = approvals.map(({ id }) => id);
    const done = await answer.mutateAsync({ ids, decision, justification: note }).catch(() => undefined);
    if (!done) return;
    const { answered, refused } = done;
    if (answered.length > 0)
      toast.success(`${decision === "approve" ? "Approved" : "Rejected"} ${plural(answered.length, "request")}`);
    if (refused[0]) toast.error(`${plural(refused.length, "request")} could not be answered. ${refused[0].reason}`);
    setNote("");
    onClose();
  }

  return (
    <Dialog
      open
      sticky
      onOpenChange={onClose}
      title={`${plural(listed.length, "request")} from ${agent}`}
      description={tier === "high" ? "High-risk calls are approved only one by one." : "Untick any to leave for later."}
      className="md:max-w-xl"
      footer={
        <>
          <Input
            aria-label="Note"
            placeholder="A note for the agent, if you reject"
            maxLength={2000}
            className="min-w-full"
            value={note}
            onChange={(event) => setNote(event.target.value)}
          />
          <Button disabled={chosen.length === 0 || !isReady} onClick={() => send("reject", chosen)}>
            Reject {chosen.length}
          </Button>
          {tier === "medium" && (
            <Button
              variant="primary"
              disabled={approvable.length === 0 || !isReady}
              pending={answer.isPending}
              onClick={() => send("approve", approvable)}
            >
              Approve {approvable.length}
            </Button>
          )}
        </>
      }
    >
      <ErrorCallout error={answer.error} className="mb-3" />
      <Checkbox
        label="Include all"
        className="text-muted md:pb-3"
        checked={leftOut.length === 0}
        onChange={({ target }) => setLeftOut(target.checked ? [] : listed.map(({ id }) => id))}
      />
      <ul className="divide-y border-t">
        {listed.map((approval) => (
          <li key={approval.id} className="pb-3 md:pt-3">
            <Checkbox
              checked={!leftOut.includes(approval.id)}
              onChange={({ target }) =>
                setLeftOut(target.checked ? leftOut.filter((id) => id !== approval.id) : [...leftOut, approval.id])
              }
              label={<Sentence approval={approval} />}
            />
            <div className="flex flex-col gap-1.5 pl-6.5">
              <Requester approval={approval} />
              {isShownWhole(approval) ? (
                <ValueView value={argumentsOf(approval)} />
              ) : (
                <p className="text-muted">Its arguments can't be shown whole here. Open it to approve it.</p>
              )}
            </div>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
