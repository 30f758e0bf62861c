import { ProblemList } from "@/components/agents/editor/problem-list";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { SkeletonRows } from "@/components/ui/skeleton";
import { ApiError } from "@/lib/client";
import type { ReviewSoFar } from "@/lib/contracts/reviews";
import { Changes, TextChanges } from "./changes";
import { DrillsSection } from "./drills-section";
import { Figures } from "./figures";
import { ReplaySection } from "./replay-section";
import { Quiet, Section } from "./section";

type ReviewBodyProps = { review?: ReviewSoFar; error?: unknown };

export function ReviewBody({ review, error }: ReviewBodyProps) {
  if (!review) {
    if (!(error instanceof ApiError && error.code === "invalid_policy" && error.errors.length > 0)) {
      return error ? <ErrorCallout error={error} /> : <SkeletonRows />;
    }
    return (
      <div className="flex flex-col gap-3">
        <Callout tone="danger" title="This policy is not valid, so it can't be published" />
        <ProblemList problems={error.errors} />
      </div>
    );
  }
  const { changes, tests, replay, unused = [] } = review;
  const lint = [...review.lint, ...unused];
  const isFailing = tests.failures.length > 0;
  const testSection = (
    <Section title="Tests" tone="danger" badge={isFailing && "A failure blocks publishing"}>
      {!isFailing && <Quiet>{tests.total > 0 ? "All pass." : "The policy has no tests."}</Quiet>}
      <ProblemList label="Failing tests" problems={tests.failures} />
    </Section>
  );
  return (
    <div className="flex flex-col gap-5">
      <Figures reviews={[review]} isCutShort={Boolean(error)} />
      {isFailing && testSection}
      <Changes changes={changes} />
      <DrillsSection drills={review.drills} />
      {error ? <ErrorCallout error={error} /> : null}
      {(replay || !error) && <ReplaySection review={review} />}
      {!isFailing && testSection}
      <Section title="Lint" tone="warning" badge={lint.length}>
        {lint.length === 0 && <Quiet>{review.unused || error ? "No findings." : "Looking for unused grants…"}</Quiet>}
        <ProblemList label="Findings" warning problems={lint} />
      </Section>
      <TextChanges before={review.live_source} after={review.source} />
    </div>
  );
}

/** A replay that failed does not hold up a publish; one that is still running does. */
export function isPublishable({ review, error }: ReviewBodyProps): boolean {
  return review !== undefined && review.tests.failures.length === 0 && Boolean(review.replay ?? error);
}
