import { formatNumber, plural } from "@/components/ui/format";
import { StatTile } from "@/components/ui/stat-tile";
import type { ReviewSoFar } from "@/lib/contracts/reviews";

/** The figures of one review, or the sums of several. `isCutShort` when a replay will never come. */
export function Figures({ reviews, isCutShort }: { reviews: ReviewSoFar[]; isCutShort?: boolean }) {
  const sum = (of: (review: ReviewSoFar) => number | undefined) =>
    reviews.reduce((total, review) => total + (of(review) ?? 0), 0);
  const count = (direction: string) =>
    sum(({ changes }) => changes.filter((change) => change.direction === direction).length);
  const tests = sum(({ tests }) => tests.total);
  const passing = tests - sum(({ tests }) => tests.failures.length);
  const isReplayed = reviews.every(({ replay }) => replay);
  const waiting = isCutShort ? "–" : undefined;
  return (
    <div className="grid grid-cols-2 gap-2 md:grid-cols-4">
      <StatTile label="Gets wider" value={count("wider")} hint={`${formatNumber(count("narrower"))} narrower`} />
      <StatTile
        label="Tests that pass"
        value={tests > 0 ? `${formatNumber(passing)} of ${formatNumber(tests)}` : "–"}
        hint={tests === 0 && "None are written"}
      />
      <StatTile
        label="Decided differently"
        value={isReplayed ? sum(({ replay }) => replay && replay.wider + replay.narrower) : waiting}
        hint={
          isReplayed &&
          `of ${plural(
            sum(({ replay }) => replay?.calls),
            "call",
          )} in 7 days`
        }
      />
      <StatTile
        label="Approvals a day"
        value={isReplayed ? sum(({ replay }) => replay?.approvals_per_day.after) : waiting}
        hint={isReplayed && `${formatNumber(sum(({ replay }) => replay?.approvals_per_day.before))} now`}
      />
    </div>
  );
}
