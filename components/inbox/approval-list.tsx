import { CheckCheck, History, Layers } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { LoadMore } from "@/components/ui/load-more";
import { QueryState } from "@/components/ui/query-state";
import { TierBadge } from "@/components/ui/tier-badge";
import { VisibleText } from "@/components/ui/visible-text";
import { type Group, groupFloods } from "./grouping";
import { useApprovals } from "./queries";
import { RequestCard } from "./request-card";
import { TimeLeft } from "./request-heading";
import { useSelectedId } from "./selection";

const BulkDialog = lazy(() => import("./bulk-dialog"));

export function WaitingList() {
  const query = useApprovals("pending");
  // Held here as it was when opened, so that what arrives later can't slip into the answer.
  const [together, setTogether] = useState<Group>();
  const empty = (
    <EmptyState icon={CheckCheck} title="Nothing is waiting">
      Medium and high-risk calls appear here as agents make them.
    </EmptyState>
  );
  return (
    <>
      <QueryState query={query} empty={empty}>
        {(items) =>
          groupFloods(items).map((group, index) =>
            group.length === 1 ? (
              <RequestCard key={group[0].id} approval={group[0]} place={String(index)} />
            ) : (
              <Flood
                key={`${group[0].environment} ${group[0].agent} ${group[0].tool} ${group[0].tier}`}
                group={group}
                place={index}
                onAnswerAll={() => setTogether(group)}
              />
            ),
          )
        }
      </QueryState>
      <LoadMore query={query} />
      <Suspense>{together && <BulkDialog group={together} onClose={() => setTogether(undefined)} />}</Suspense>
    </>
  );
}

function Flood({ group, place, onAnswerAll }: { group: Group; place: number; onAnswerAll: () => void }) {
  const selected = useSelectedId();
  const [chosen, setOpen] = useState<boolean>();
  const isOpen = chosen ?? group.some(({ id }) => id === selected);
  const [{ agent, tool, tier, environment, expires_at }] = group;
  return (
    <section
      aria-label={`${group.length} requests from ${agent} for ${tool}`}
      className="flex flex-col gap-2 rounded-lg border bg-subtle p-3.5"
    >
      <div className="flex flex-wrap items-center gap-1.5 text-muted text-xs">
        <TierBadge tier={tier} />
        {environment !== "production" && <Badge>{environment}</Badge>}
        <Badge>
          <Layers />
          {group.length} requests
        </Badge>
        <TimeLeft until={expires_at} />
      </div>
      <h2 className="max-md:text-base">
        <VisibleText text={agent} className="font-semibold" /> wants to use{" "}
        <VisibleText text={tool} className="font-semibold" /> {group.length} times
      </h2>
      <div className="mt-1 grid grid-cols-2 gap-2">
        <Button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Hide them" : "Show each"}
        </Button>
        <Button onClick={onAnswerAll}>{tier === "high" ? "Reject together" : "Answer together"}</Button>
      </div>
      {isOpen &&
        group.map((approval, index) => (
          <RequestCard key={approval.id} approval={approval} place={`${place} ${index}`} />
        ))}
    </section>
  );
}

export function AnsweredList() {
  const query = useApprovals("closed");
  return (
    <>
      <QueryState query={query} empty={<EmptyState icon={History} title="Nothing has been answered yet" />}>
        {(items) => items.map((approval) => <RequestCard key={approval.id} approval={approval} place="" />)}
      </QueryState>
      <LoadMore query={query} />
    </>
  );
}
