import { Fingerprint, Users } from "lucide-react";
import { Fragment } from "react";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { formatDuration } from "@/components/ui/format";
import { RelativeTime, Time, useClock } from "@/components/ui/relative-time";
import { TierBadge } from "@/components/ui/tier-badge";
import { VisibleText } from "@/components/ui/visible-text";
import type { Approval } from "@/lib/contracts/approvals";
import { outcomeOf, sentenceOf, standingApprovers } from "./wording";

export function Sentence({ approval }: { approval: Approval }) {
  return sentenceOf(approval).map(([words, value]) => (
    <Fragment key={words}>
      {words}
      <VisibleText text={value} className="font-semibold" />
    </Fragment>
  ));
}

export function RequestBadges({ approval }: { approval: Approval }) {
  const { status, tier, environment, quorum, passkey } = approval;
  const [outcome, tone] = outcomeOf(approval);
  const isPending = status === "pending";
  return (
    <div className="flex flex-wrap items-center gap-1.5 text-muted text-xs">
      <TierBadge tier={tier} />
      {environment !== "production" && <Badge>{environment}</Badge>}
      {!isPending && <Badge tone={tone}>{outcome}</Badge>}
      {approval.edited_args !== undefined && <Badge tone="accent">Edited</Badge>}
      {isPending && quorum > 1 && (
        <Badge>
          <Users />
          {standingApprovers(approval).length} of {quorum} approvals
        </Badge>
      )}
      {isPending && passkey && (
        <Badge>
          <Fingerprint />
          Passkey
        </Badge>
      )}
      {isPending ? (
        <TimeLeft until={approval.expires_at} />
      ) : (
        <RelativeTime time={approval.decided_at ?? approval.created_at} className="ml-auto" />
      )}
    </div>
  );
}

const URGENT_MS = 15 * 60_000;

export function TimeLeft({ until }: { until: string }) {
  const left = useClock((now) => {
    const ms = Math.max(Date.parse(until) - now, 0);
    return ms - (ms % (ms < 60_000 ? 1000 : 60_000));
  });
  return (
    <Time time={until} className={cn("ml-auto tabular-nums", left < URGENT_MS && "font-medium text-high")}>
      {left > 0 ? `${formatDuration(left)} left` : "Expiring"}
    </Time>
  );
}

export function Requester({ approval }: { approval: Approval }) {
  const { user, tenant, status, agent_waiting } = approval;
  const who = [user && `For ${user}`, tenant && `${user ? "in" : "In"} ${tenant}`].filter(Boolean).join(" ");
  return (
    <p className="flex flex-wrap items-center gap-x-3 gap-y-0.5 text-muted text-xs empty:hidden">
      {who && <VisibleText text={who} />}
      {status === "pending" && (
        <span className="inline-flex items-center gap-1.5">
          <span className={cn("size-1.5 rounded-full", agent_waiting ? "bg-low" : "bg-control")} />
          {agent_waiting ? "The agent is waiting" : "The agent is not waiting now"}
        </span>
      )}
    </p>
  );
}
