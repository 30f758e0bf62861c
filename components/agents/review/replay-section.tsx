import { ArrowRight } from "lucide-react";
import { requestPath } from "@/components/shell/paths";
import { formatNumber, plural } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { RelativeTime } from "@/components/ui/relative-time";
import { TierBadge } from "@/components/ui/tier-badge";
import { VisibleText } from "@/components/ui/visible-text";
import { replaySummary } from "@/lib/client/replay-summary";
import type { Flip, ReviewSoFar } from "@/lib/contracts/reviews";
import { Quiet, Section } from "./section";

export function ReplaySection({ review: { replay, progress } }: { review: ReviewSoFar }) {
  if (!replay) {
    return (
      <Section title="Recorded calls">
        <progress aria-label="Replay" value={progress?.done} max={progress?.total} />
        <Quiet>
          {progress ? `Replaying: ${formatNumber(progress.done)} of ${formatNumber(progress.total)}` : "Replaying…"}
        </Quiet>
      </Section>
    );
  }
  const { wider, narrower, flips } = replay;
  const flipped = wider + narrower;
  const unlisted = flipped - flips.reduce((sum, { count }) => sum + count, 0);
  return (
    <Section title="Recorded calls">
      <p className={flipped > 0 || replay.unreplayable > 0 ? undefined : "text-muted"}>{replaySummary(replay)}</p>
      {flips.length > 0 && (
        <ul className="divide-y rounded-lg border">
          {flips.map((flip) => (
            <FlipRow key={`${flip.before} ${flip.after} ${flip.tool}`} {...flip} />
          ))}
        </ul>
      )}
      {unlisted > 0 && <Quiet>And {plural(unlisted, "call")} in smaller groups.</Quiet>}
    </Section>
  );
}

function FlipRow({ tool, before, after, count, examples }: Flip) {
  return (
    <li>
      <details>
        <summary className="flex min-h-11 flex-wrap items-center gap-x-3 gap-y-1 px-3 py-1.5 hover:bg-subtle md:min-h-9">
          <span className="wrap-anywhere min-w-0 flex-1 basis-16 font-mono text-xs">
            <VisibleText text={tool} />
          </span>
          <span className="flex items-center gap-1.5">
            <TierBadge tier={before} />
            <ArrowRight role="img" aria-label="becomes" className="size-3.5 text-muted" />
            <TierBadge tier={after} />
          </span>
          <span className="link min-w-16 text-right tabular-nums">{plural(count, "call")}</span>
        </summary>
        <ul className="flex flex-col gap-2 px-3 pb-3 text-xs">
          {examples.map(({ request_id, time, args, reason }, index) => (
            <li key={index} className="wrap-anywhere rounded-md bg-subtle px-2.5 py-2">
              <p className="font-mono">
                <VisibleText text={args} />
              </p>
              <p className="mt-1 text-muted">
                <VisibleText text={reason} /> <RelativeTime time={time} />{" "}
                {request_id && (
                  <Link href={requestPath(request_id)} target="_blank" className="link">
                    Open the request
                  </Link>
                )}
              </p>
            </li>
          ))}
        </ul>
      </details>
    </li>
  );
}
