import { CheckCheck } from "lucide-react";
import { Button, buttonStyles } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { LoadMore } from "@/components/ui/load-more";
import { QueryState } from "@/components/ui/query-state";
import { TierBadge } from "@/components/ui/tier-badge";
import { toast } from "@/components/ui/toast";
import { ValueView } from "@/components/ui/value-view";
import type { Approval } from "@/lib/contracts/approvals";
import { useAnswer, useApprovals } from "./queries";
import { linkTo } from "./selection";
import { useSettled } from "./use-settled";

export function ApprovalList({ status }: { status: "pending" | "closed" }) {
  const query = useApprovals(status);
  return (
    <QueryState query={query} empty={<EmptyState icon={CheckCheck} title="Nothing is waiting" />}>
      {(items) => (
        <>
          {items.map((approval, index) => (
            <Item key={approval.id} approval={approval} index={index} />
          ))}
          <LoadMore query={query} />
        </>
      )}
    </QueryState>
  );
}

function Item({ approval, index }: { approval: Approval; index: number }) {
  const answer = useAnswer(approval.id);
  const isSettled = useSettled(String(index));
  const sentence = `${approval.agent} wants to use ${approval.tool}`;
  return (
    <article aria-label={sentence}>
      <Card className="flex flex-col gap-2.5 p-3.5">
        <TierBadge tier={approval.tier} className="self-start" />
        <h2 className="wrap-anywhere font-semibold">{sentence}</h2>
        <ValueView value={approval.args} />
        <ErrorCallout error={answer.error} />
        <div className="flex gap-2 *:flex-1">
          <a {...linkTo(approval.id)} className={buttonStyles()}>
            Review
          </a>
          {approval.status === "pending" && approval.tier === "medium" && (
            <Button
              variant="primary"
              disabled={!isSettled}
              pending={answer.isPending}
              onClick={() =>
                answer.mutateAsync({ decision: "approve" }).then(
                  () => toast.success("Approved"),
                  () => {},
                )
              }
            >
              Approve
            </Button>
          )}
        </div>
      </Card>
    </article>
  );
}
