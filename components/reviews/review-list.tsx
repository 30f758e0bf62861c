"use client";

import { ScanSearch } from "lucide-react";
import { useAgentNames } from "@/components/shell/queries";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code-block";
import { EmptyState } from "@/components/ui/empty-state";
import { Select } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import { LoadMore } from "@/components/ui/load-more";
import { titleOf } from "@/components/ui/one-line";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { Segmented } from "@/components/ui/segmented";
import { useUrlState } from "@/components/ui/use-url-state";
import { VisibleText } from "@/components/ui/visible-text";
import { compareNames } from "@/lib/contracts/compare-names";
import type { ReviewSummary } from "@/lib/contracts/task-reviews";
import { reviewPath } from "./paths";
import { useReviews } from "./queries";
import { ReviewBadges } from "./review-badge";

const VIEWS = [
  { value: "pending", label: "Waiting" },
  { value: "closed", label: "Decided" },
] as const;

export function ReviewList() {
  const [url, setUrl] = useUrlState({ status: "pending", agent: "" });
  const status = url.status === "closed" ? "closed" : "pending";
  const query = useReviews({ status, agent: url.agent || undefined });
  const agents = new Set([...useAgentNames(), url.agent].filter(Boolean).sort(compareNames));
  const empty = (
    <EmptyState
      icon={ScanSearch}
      title={status === "pending" ? "Nothing waits for review" : "No review is decided yet"}
    >
      A task comes here when its policy says <Code>review: required</Code>, and after each <Code>gatehouse run</Code>.
    </EmptyState>
  );
  return (
    <Page width="narrow">
      <PageHeader
        title="Reviews"
        description="Finished tasks for a person to read, then accept or roll back."
        actions={
          <>
            <Segmented label="Show" value={status} onChange={(status) => setUrl({ status })} options={VIEWS} />
            {(url.agent || agents.size > 1) && (
              <Select
                aria-label="Agent"
                className="w-32 max-md:grow"
                value={url.agent}
                onChange={({ target }) => setUrl({ agent: target.value })}
              >
                <option value="">All agents</option>
                {[...agents].map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </Select>
            )}
          </>
        }
      />
      <Card className="overflow-hidden">
        <QueryState query={query} empty={empty}>
          {(reviews) => (
            <ul className="divide-y">
              {reviews.map((review) => (
                <ReviewRow key={review.id} review={review} />
              ))}
            </ul>
          )}
        </QueryState>
        <LoadMore query={query} />
      </Card>
    </Page>
  );
}

function ReviewRow({ review }: { review: ReviewSummary }) {
  const { id, input, agent, environment, opened_at } = review;
  return (
    <li>
      <Link
        href={reviewPath(id)}
        className="flex flex-wrap items-center gap-x-4 gap-y-1.5 px-4 py-3 -outline-offset-2 hover:bg-subtle"
      >
        <span className="min-w-0 flex-1 basis-64">
          <span className="line-clamp-2 font-medium">
            <VisibleText text={titleOf(input) || `A task of ${agent}`} />
          </span>
          <span className="text-muted text-xs">
            <VisibleText text={`${agent} · ${environment} · `} />
            <RelativeTime time={opened_at} />
          </span>
        </span>
        {review.status !== "pending" && (
          <span className="flex gap-1.5">
            <ReviewBadges review={review} />
          </span>
        )}
      </Link>
    </li>
  );
}
