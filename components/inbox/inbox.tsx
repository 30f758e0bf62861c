"use client";

import { MousePointerClick } from "lucide-react";
import { cn } from "@/components/ui/cn";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page";
import { Segmented } from "@/components/ui/segmented";
import { useUrlState } from "@/components/ui/use-url-state";
import { ApprovalDetail } from "./approval-detail";
import { ApprovalList } from "./approval-list";
import { LowRiskList } from "./low-risk-list";
import { useSelectedId } from "./selection";

const VIEWS = [
  { value: "waiting", label: "Waiting" },
  { value: "answered", label: "Answered" },
  { value: "low", label: "Low risk" },
];

/** The list or one request on a phone; both side by side on a desktop. */
export function Inbox() {
  const id = useSelectedId();
  const [{ view }, set] = useUrlState({ view: "waiting" });
  return (
    <div className="flex flex-1 md:h-dvh md:flex-none">
      <div
        className={cn(
          "flex min-w-0 flex-1 flex-col gap-3 p-4 md:w-2/5 md:max-w-md md:flex-none md:overflow-y-auto md:border-r",
          id && "max-md:hidden",
        )}
      >
        <PageHeader title="Inbox" />
        <Segmented label="Show" value={view} onChange={(view) => set({ view })} options={VIEWS} />
        {view === "low" ? <LowRiskList /> : <ApprovalList status={view === "answered" ? "closed" : "pending"} />}
      </div>
      <div className={cn("flex min-w-0 flex-1 flex-col bg-surface md:overflow-y-auto", !id && "max-md:hidden")}>
        {id ? (
          <ApprovalDetail key={id} id={id} />
        ) : (
          <EmptyState icon={MousePointerClick} title="Choose a request" className="my-auto" />
        )}
      </div>
    </div>
  );
}
