"use client";

import { eventPath, requestPath } from "@/components/shell/paths";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { plural } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { titleOf } from "@/components/ui/one-line";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { LongText } from "@/components/ui/value-view";
import { VisibleText } from "@/components/ui/visible-text";
import type { TaskReview } from "@/lib/contracts/task-reviews";
import { ArtifactCard } from "./artifact-card";
import { DecisionBar } from "./decision-bar";
import { useReview } from "./queries";
import { ReviewBadges } from "./review-badge";

const BACK = { href: "/reviews", label: "Reviews" };

export function ReviewView({ id }: { id: string }) {
  const query = useReview(id);
  return (
    <>
      <Page width="narrow" className="flex-1">
        {!query.data && <PageHeader back={BACK} title="Review" />}
        <QueryState query={query}>{(review) => <Review review={review} />}</QueryState>
      </Page>
      {query.data?.status === "pending" && <DecisionBar review={query.data} />}
    </>
  );
}

function Review({ review }: { review: TaskReview }) {
  const { agent, environment, user, request_id, output, error, incomplete, artifacts } = review;
  const title = titleOf(review.input) || `A task of ${agent}`;
  return (
    <>
      <PageHeader
        back={BACK}
        title={<VisibleText text={title} />}
        badges={<ReviewBadges review={review} />}
        description={
          <>
            <VisibleText text={`${[agent, environment, user && `for ${user}`].filter(Boolean).join(" · ")} · `} />
            <RelativeTime time={review.opened_at} />
          </>
        }
        actions={<ButtonLink href={requestPath(request_id)}>Timeline</ButtonLink>}
      />
      <Verdict review={review} />
      {incomplete && <Callout tone="warning">{incomplete}</Callout>}
      {error && (
        <Callout tone="severe" title="The task did not finish">
          <LongText text={error} />
        </Callout>
      )}
      {review.input && title.endsWith("…") && (
        <Card>
          <CardHeader title="What it was asked" />
          <CardBody>
            <LongText text={review.input} />
          </CardBody>
        </Card>
      )}
      {output && (
        <Card>
          <CardHeader title="The agent's answer" description="Its own words, which nothing has checked." />
          <CardBody>
            <LongText text={output} />
          </CardBody>
        </Card>
      )}
      <Denials review={review} />
      {artifacts.map((artifact) => (
        <ArtifactCard key={artifact.event_id} artifact={artifact} requestId={request_id} />
      ))}
      {artifacts.length === 0 && <p className="text-muted">The task recorded no file or other artifact.</p>}
    </>
  );
}

function Verdict({ review: { status, decided_by, decided_at, note } }: { review: TaskReview }) {
  if (!decided_at) return null;
  const title = (
    <>
      <VisibleText text={`${status === "accepted" ? "Accepted" : "Rejected"} by ${decided_by} · `} />
      <RelativeTime time={decided_at} />
    </>
  );
  return (
    <Callout tone={status === "accepted" ? "success" : "neutral"} title={title}>
      {note && <VisibleText text={note} />}
    </Callout>
  );
}

function Denials({ review: { denied, request_id } }: { review: TaskReview }) {
  if (denied.length === 0) return null;
  return (
    <Card className="overflow-hidden">
      <CardHeader title={`${plural(denied.length, "attempt")} stopped`} />
      <ul className="divide-y">
        {denied.map(({ event_id, tool, reason }) => (
          <li key={event_id}>
            <Link
              href={eventPath(request_id, event_id)}
              className="block px-4 py-2.5 -outline-offset-2 hover:bg-subtle"
            >
              <VisibleText text={tool} className="block font-mono text-muted text-xs" />
              <VisibleText text={reason} />
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}
