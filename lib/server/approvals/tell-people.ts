import { FLOOD_WINDOW_MS, tellingOf } from "@/lib/server/notifications/flood";
import { type Audience, notify } from "@/lib/server/notifications/notify";
import type { Change } from "@/lib/server/platform/change";
import { askedEvent, type Row } from "./approval-record";
import { inWords } from "./requirements";

const OPENINGS = { requested: "", reminder: "Reminder: ", escalated: "Escalated: ", expired: "Expired: " };
type Stage = keyof typeof OPENINGS;

export async function tellApprovers(change: Change, row: Row, stage: Stage): Promise<void> {
  const { id, agent, environment, tier } = row;
  const count = await placeInFlood(change, row, stage);
  const telling = tellingOf(count);
  if (telling === "not at all") return;
  const isFlood = telling === "as a flood";

  const what = isFlood
    ? `has made ${count} or more requests`
    : `${stage === "expired" ? "asked" : "wants"} to use ${askedEvent(row).tool}`;
  const deadline = stage === "expired" ? "Nobody approved in time." : `Answer by ${inWords(row.expiresAt)}.`;
  await notify(change, {
    kind: `approval.${stage}`,
    title: `${OPENINGS[stage]}${agent} ${what}`,
    text: `${tier === "high" ? "High" : "Medium"} risk, in ${environment}. ${deadline}`,
    path: isFlood ? "/inbox" : `/inbox/${id}`,
    audience: audienceOf(row, stage),
    key: isFlood ? `approvals ${environment} ${agent} ${tier}` : `approval ${id}`,
  });
}

/** Counts the unanswered requests just before this one that go to the same people, and this one. */
function placeInFlood({ tx }: Change, row: Row, stage: Stage): Promise<number> {
  const { agent, environment, tier, createdAt } = row;
  return tx.approval.count({
    where: {
      status: stage === "expired" ? "expired" : "pending",
      createdAt: { gt: new Date(createdAt.getTime() - FLOOD_WINDOW_MS), lte: createdAt },
      agent,
      environment,
      tier,
      groups: { equals: row.groups },
      tenantGroups: { equals: row.tenantGroups },
    },
  });
}

function audienceOf(row: Row, stage: Stage): Audience {
  const { user } = askedEvent(row);
  const except = row.tier === "high" && user ? [user.toLowerCase()] : [];
  if (stage !== "escalated") return { permission: "approvals.decide", groups: [row.groups, row.tenantGroups], except };
  if (row.escalatedTo.length === 0) return { permission: "people.manage" };
  return { permission: "approvals.decide", groups: [row.escalatedTo], except };
}

/** Tells the person who started the task how its request ended, unless they ended it themselves. */
export async function tellRequester(change: Change, row: Row): Promise<void> {
  const { user, tool } = askedEvent(row);
  const email = user?.toLowerCase();
  const isExpired = row.status === "expired";
  if (!email?.includes("@") || (!isExpired && email === row.decidedBy)) return;
  await notify(change, {
    kind: isExpired ? "approval.expired" : "approval.answered",
    title: `The request of ${row.agent} to use ${tool} ${isExpired ? "expired" : `was ${row.status}`}`,
    text: isExpired ? "The call did not run." : `Answered by ${row.decidedBy}.`,
    path: `/requests/${encodeURIComponent(row.requestId)}`,
    audience: { email },
    key: `task ${row.agent} ${row.requestId}`,
  });
}
