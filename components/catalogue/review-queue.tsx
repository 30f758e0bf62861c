"use client";

import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { useCan } from "@/components/api/viewer";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { plural } from "@/components/ui/format";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { useFirstFew } from "@/components/ui/use-first-few";
import { VisibleText } from "@/components/ui/visible-text";
import type { ToolSummary } from "@/lib/contracts/catalogue";
import { DefinitionDiff } from "./definition-diff";
import { senderOf } from "./labels";
import { useReviewTools, useTool } from "./queries";
import { ReviewButtons } from "./review-buttons";

type QueueProps = { tools: ToolSummary[]; onOpen: (name: string) => void };

export function ReviewQueue({ tools, onOpen }: QueueProps) {
  const [changed, moreChanged] = useFirstFew(
    tools.filter(({ state }) => state === "changed"),
    10,
  );
  const added = tools.filter(({ state }) => state === "new");
  if (tools.length === 0) {
    const next = <ButtonLink href="/matrix">Open the matrix</ButtonLink>;
    return (
      <Card>
        <EmptyState icon={CircleCheck} title="Nothing waits for review" actions={next}>
          A new tool, a new parameter or a changed description appears here, and stays denied meanwhile.
        </EmptyState>
      </Card>
    );
  }
  return (
    <div className="flex flex-col gap-4">
      {changed.map(({ name }) => (
        <ChangedTool key={name} name={name} />
      ))}
      {moreChanged}
      {[...new Set(added.map(senderOf))].map((sender) => (
        <NewTools
          key={sender}
          sender={sender}
          tools={added.filter((tool) => senderOf(tool) === sender)}
          onOpen={onOpen}
        />
      ))}
    </div>
  );
}

function ChangedTool({ name }: { name: string }) {
  return (
    <Card role="region" aria-label={name}>
      <QueryState query={useTool(name)}>
        {(tool) => (
          <>
            <CardHeader
              title={
                <>
                  <VisibleText text={name} className="mr-2 font-mono" />
                  <Badge tone="warning">Changed</Badge>
                </>
              }
              description={
                tool.waiting && (
                  <>
                    {senderOf(tool)}, <RelativeTime time={tool.waiting.at} />
                  </>
                )
              }
              actions={tool.waiting && <ReviewButtons tool={tool} />}
            />
            <CardBody>
              {tool.accepted && tool.pending && <DefinitionDiff before={tool.accepted} after={tool.pending} />}
            </CardBody>
          </>
        )}
      </QueryState>
    </Card>
  );
}

/** One card for each sender, so that accepting an import never takes in what a runtime reported. */
function NewTools({ sender, tools, onOpen }: QueueProps & { sender: string }) {
  const review = useReviewTools();
  const [shown, more] = useFirstFew(tools, 100);
  const [asking, setAsking] = useState<Parameters<typeof review.mutate>[0]>();
  const actions = useCan("agents.write") && (
    <>
      <Button onClick={() => setAsking({ decision: "reject", shown: tools })}>Reject all</Button>
      <Button variant="primary" onClick={() => setAsking({ decision: "accept", shown: tools })}>
        Accept all
      </Button>
    </>
  );
  const isAccepting = asking?.decision === "accept";
  return (
    <Card role="region" aria-label={sender}>
      <CardHeader title={plural(tools.length, "new tool")} description={sender} actions={actions} />
      <ul className="divide-y">
        {shown.map((tool) => (
          <li key={tool.name} className="flex flex-wrap items-center gap-2 px-4 py-2">
            <div className="min-w-0 flex-1 basis-60">
              <button
                type="button"
                className="touch-target text-left hover:underline"
                onClick={() => onOpen(tool.name)}
              >
                <VisibleText text={tool.name} className="font-medium font-mono" />
              </button>{" "}
              {tool.sensitive && <Badge tone="severe">Sensitive</Badge>}
              <VisibleText text={tool.summary} className="line-clamp-2 text-muted text-xs" />
            </div>
            <div className="flex gap-2">
              <ReviewButtons tool={tool} />
            </div>
          </li>
        ))}
      </ul>
      {more}
      {asking && (
        <ConfirmDialog
          open
          onOpenChange={() => setAsking(undefined)}
          title={`${isAccepting ? "Accept" : "Reject"} ${plural(asking.shown.length, "new tool")}?`}
          description={
            isAccepting
              ? "They can then be granted, with these descriptions and schemas. Accepting grants nothing."
              : "They can't be granted, and reports of the same tools no longer appear here."
          }
          confirmLabel={isAccepting ? "Accept" : "Reject"}
          onConfirm={() => review.mutateAsync(asking)}
        />
      )}
    </Card>
  );
}
