"use client";

import { Gauge, MousePointerClick } from "lucide-react";
import { lazy, Suspense, useEffect } from "react";
import { ButtonLink } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { EmptyState } from "@/components/ui/empty-state";
import { Kbd } from "@/components/ui/kbd";
import { PageHeader } from "@/components/ui/page";
import { Segmented } from "@/components/ui/segmented";
import { InBrowser } from "@/components/ui/use-hydrated";
import { useUrlState } from "@/components/ui/use-url-state";
import type { Approval } from "@/lib/contracts/approvals";
import { ApprovalDetail } from "./approval-detail";
import { AnsweredList, WaitingList } from "./approval-list";
import { groupFloods } from "./grouping";
import { type ApprovalPage, useApprovals } from "./queries";
import { select, useSelectedId } from "./selection";
import { useKeys } from "./use-keys";

const LowRiskList = lazy(() => import("./low-risk-list"));
const PushPrompt = lazy(() => import("@/components/notifications/push-prompt"));

const VIEWS = [
  { value: "waiting", label: "Waiting" },
  { value: "answered", label: "Answered" },
  { value: "low", label: "Low risk" },
];

/** The list or one request on a phone; both side by side on a desktop. */
export function Inbox({ waiting, linked }: { waiting?: ApprovalPage; linked?: Approval }) {
  const id = useSelectedId();
  const [{ view }, set] = useUrlState({ view: "waiting" });
  const isAnswered = view === "answered";
  const { data = [] } = useApprovals(isAnswered ? "closed" : "pending", isAnswered ? undefined : waiting);
  const listed = isAnswered ? data : groupFloods(data).flat();
  const position = listed.findIndex((approval) => approval.id === id);

  const move = (to: number) => listed[to] && select(listed[to].id, { replace: id !== undefined });
  useKeys({ j: () => move(position + 1), k: () => move(position - 1) });
  useEffect(() => {
    if (id) window.scrollTo(0, 0);
  }, [id]);

  // By time, not by position: a live update may have taken the answered one out of the list already.
  function openNext(answered: Approval) {
    const others = listed.filter(
      (other) => other.id !== answered.id && other.status === "pending" && !other.cannot_approve,
    );
    const next = others.find((other) => other.created_at >= answered.created_at) ?? others[0];
    select(next?.id, { replace: true });
  }

  return (
    <div className="flex flex-1 md:h-dvh md:flex-none">
      <div
        className={cn(
          "flex min-w-0 flex-1 flex-col gap-3 p-4 md:w-2/5 md:max-w-md md:flex-none md:overflow-y-auto md:border-r md:pt-7",
          id && "max-md:hidden",
        )}
      >
        <div className="flex items-center justify-between">
          <PageHeader title="Inbox" />
          <ButtonLink href="/inbox/fatigue" variant="ghost" size="sm">
            <Gauge />
            Fatigue
          </ButtonLink>
        </div>
        <Segmented label="Show" value={view} onChange={(view) => set({ view })} options={VIEWS} />
        {view === "low" ? (
          <Suspense>
            <LowRiskList />
          </Suspense>
        ) : isAnswered ? (
          <AnsweredList />
        ) : (
          <WaitingList />
        )}
        {/* Below the list, so that it moves no button as it appears or goes. */}
        <Suspense>
          <InBrowser>
            <PushPrompt />
          </InBrowser>
        </Suspense>
      </div>
      <div
        key={id}
        className={cn(
          "relative flex min-w-0 flex-1 flex-col not-empty:bg-surface md:overflow-y-auto",
          !id && "max-md:hidden",
        )}
      >
        {id ? (
          <ApprovalDetail id={id} fromPage={linked?.id === id ? linked : undefined} onAnswered={openNext} />
        ) : (
          listed.length > 0 &&
          view !== "low" && (
            <EmptyState icon={MousePointerClick} title="Choose a request" className="my-auto">
              <Kbd>J</Kbd> and <Kbd>K</Kbd> move, <Kbd>A</Kbd> approves, <Kbd>E</Kbd> edits and <Kbd>R</Kbd> rejects.
            </EmptyState>
          )
        )}
      </div>
    </div>
  );
}
