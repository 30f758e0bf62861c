import { ChevronLeft } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { QueryState } from "@/components/ui/query-state";
import { TierBadge } from "@/components/ui/tier-badge";
import { toast } from "@/components/ui/toast";
import { ValueView } from "@/components/ui/value-view";
import { VisibleText } from "@/components/ui/visible-text";
import { useAnswer, useApproval } from "./queries";
import { linkTo } from "./selection";
import { useKeptText } from "./use-kept-text";

export function ApprovalDetail({ id }: { id: string }) {
  const answer = useAnswer(id);
  const [justification, setJustification] = useKeptText(id);
  const send = (decision: "approve" | "reject") =>
    answer.mutate(
      { decision, justification },
      { onSuccess: () => toast.success(decision === "approve" ? "Approved" : "Rejected") },
    );
  return (
    <QueryState query={useApproval(id)}>
      {(approval) => (
        <section aria-label="Request" className="flex flex-col gap-4 p-4 md:p-7">
          <a {...linkTo()} className="touch-target inline-flex items-center self-start text-muted md:hidden">
            <ChevronLeft className="size-4" />
            Back to the inbox
          </a>
          <TierBadge tier={approval.tier} className="self-start" />
          <h2 className="wrap-anywhere font-semibold text-lg">
            {approval.agent} wants to use {approval.tool}
          </h2>
          <ValueView value={approval.args} />
          <VisibleText text={approval.reason} className="text-muted" />
          <ErrorCallout error={answer.error} />
          {approval.status === "pending" ? (
            <>
              {approval.tier === "high" && (
                <Field label="Justification">
                  <Textarea value={justification} onChange={(event) => setJustification(event.target.value)} />
                </Field>
              )}
              <div className="flex gap-2 *:flex-1">
                <Button size="lg" disabled={answer.isPending} onClick={() => send("reject")}>
                  Reject
                </Button>
                <Button size="lg" variant="primary" pending={answer.isPending} onClick={() => send("approve")}>
                  Approve
                </Button>
              </div>
            </>
          ) : (
            <Callout>This request is {approval.status}.</Callout>
          )}
        </section>
      )}
    </QueryState>
  );
}
