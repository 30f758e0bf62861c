import { StopTaskButton } from "@/components/monitoring/stop-task-button";
import { ReviewLink } from "@/components/reviews/review-link";
import { requestPath } from "@/components/shell/paths";
import { Badge } from "@/components/ui/badge";
import { CopyButton } from "@/components/ui/copy-button";
import { Link } from "@/components/ui/link";
import { titleOf } from "@/components/ui/one-line";
import { PageHeader } from "@/components/ui/page";
import { RelativeTime, useClock } from "@/components/ui/relative-time";
import { VisibleText } from "@/components/ui/visible-text";
import type { Story } from "./story";

const QUIET_AFTER_MS = 5 * 60_000;

export function RequestHeader({ requestId, story }: { requestId: string; story: Story }) {
  const { agent, environment, user, tenant, parent, startedAt } = story;
  const tool = story.rows.find(({ event }) => event.tool)?.event.tool;
  const firstUse = agent && tool && `${agent} called ${tool}${story.calls.length > 1 ? " and more" : ""}`;
  const title = titleOf(story.input) || titleOf(firstUse) || "Request";
  const facts = [agent, environment, user && `for ${user}`, tenant && `tenant ${tenant}`].filter(Boolean);
  return (
    <PageHeader
      title={<VisibleText text={title} />}
      badges={<Progress story={story} />}
      actions={
        <>
          {story.rows.some(({ event }) => event.type === "review") && <ReviewLink requestId={requestId} />}
          {!story.isFinished && story.rows.some(({ event }) => event.type !== "span") && (
            <StopTaskButton requestId={requestId} />
          )}
        </>
      }
      description={
        <>
          <p>
            <VisibleText text={[...facts, ""].join(" · ")} />
            <RelativeTime time={startedAt} />
            {parent && (
              <>
                {" · "}
                <Link href={requestPath(parent)} className="link">
                  Started by another request
                </Link>
              </>
            )}
          </p>
          <p className="flex items-center gap-1 font-mono text-xs">
            <VisibleText text={requestId} />
            <CopyButton text={requestId} label="Copy the request_id" />
          </p>
        </>
      }
    />
  );
}

function Progress({ story }: { story: Story }) {
  const isQuiet = useClock((now) => now - story.startedAt - story.lengthMs > QUIET_AFTER_MS);
  if (story.isFinished) return <Badge>Finished</Badge>;
  if (story.calls.some(({ state }) => state === "waiting")) {
    return (
      <Badge tone="warning" dot>
        Waiting for approval
      </Badge>
    );
  }
  if (story.input === undefined) return null;
  if (isQuiet) return <Badge>No final output</Badge>;
  return (
    <Badge tone="accent" dot>
      Running
    </Badge>
  );
}
