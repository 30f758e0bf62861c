import type { StoredEvent } from "@/lib/ledger/event";
import { requiresReview } from "@/lib/policy/review";
import { readFeed } from "@/lib/server/audit/feed";
import { FLOOD_WINDOW_MS, tellingOf } from "@/lib/server/notifications/flood";
import { notify } from "@/lib/server/notifications/notify";
import type { Change } from "@/lib/server/platform/change";
import type { Services } from "@/lib/server/services";
import { reviewerGroups } from "./reviewers";
import { about, eventsOfTask, taskOf } from "./task-events";

const PAGE = 500;

/** Follows the log for tasks that have ended, so that neither a call nor ingest pays for reviews. */
export async function openReviews(services: Services): Promise<void> {
  const { db, sql, draining } = services;
  const saved = (await db.reviewCursor.findUnique({ where: { id: 1 } }))?.after;
  for (let after = saved; !draining.aborted; ) {
    const { items, next } = await readFeed(sql, { after, limit: PAGE, types: ["output"] });
    // Saving the cursor is itself a transaction, which would keep an idle server writing.
    if (items.length === 0 && !(await hasEventsSince(services, after))) return;
    for (const ending of items) if (await isToBeReviewed(services, ending)) await open(services, ending);
    await db.reviewCursor.upsert({ where: { id: 1 }, create: { id: 1, after: next }, update: { after: next } });
    if (items.length < PAGE) return;
    after = next;
  }
}

async function hasEventsSince({ sql }: Services, after = "0"): Promise<boolean> {
  const [txn] = after.split("~");
  return (await sql("SELECT FROM events WHERE txn >= $1::text::bigint ORDER BY txn LIMIT 1", [txn])).length > 0;
}

/** The policy is asked here too, so that a program which reports its own events can't leave the review out. */
async function isToBeReviewed({ policies, sql }: Services, ending: StoredEvent): Promise<boolean> {
  const task = taskOf(ending);
  if (!task.requestId) return false;
  if (ending.status === "review_required") return true;
  const document = (await policies.in(task.environment)).agents.get(task.agent)?.policy.document;
  const types = [undefined, ...Object.keys(document?.tasks ?? {})];
  if (!document || !types.some((type) => requiresReview(document, type))) return false;

  const events = await eventsOfTask(sql, task, ["input", "artifact"]);
  if (ending.status === "cancelled" && !events.some(({ type }) => type === "artifact")) return false;
  const type = events.find(({ type }) => type === "input")?.detail?.task_type;
  return requiresReview(document, typeof type === "string" ? type : undefined);
}

async function open(services: Services, ending: StoredEvent): Promise<void> {
  const task = taskOf(ending);
  const { groups, tenantGroups } = await reviewerGroups(services, { ...task, tenant: ending.tenant });
  await services.change(async (change) => {
    const { taskReview } = change.tx;
    // A task can be carried on after its end. What was decided before it ended again doesn't cover the rest.
    const [reopened] = await taskReview.updateManyAndReturn({
      where: { ...task, decidedAt: { lt: new Date(ending.received_at) } },
      data: { status: "pending", openedAt: new Date(), decidedBy: null, decidedAt: null, note: null },
    });
    const review = reopened ?? (await taskReview.createManyAndReturn({ data: [task], skipDuplicates: true }))[0];
    if (!review) return;
    change.record({ type: "review", ...about(task), status: "requested", detail: { review_id: review.id } });
    change.announce("reviews");
    await tellReviewers(change, review, [groups, tenantGroups]);
  });
}

async function tellReviewers(
  change: Change,
  { id, agent, environment }: { id: string; agent: string; environment: string },
  groups: string[][],
): Promise<void> {
  const openedAt = { gt: new Date(Date.now() - FLOOD_WINDOW_MS) };
  const count = await change.tx.taskReview.count({ where: { status: "pending", openedAt, agent, environment } });
  // A count that other groups' reviews add to could keep this one's reviewers from ever hearing of it.
  const telling = groups[1]?.length === 0 ? tellingOf(count) : "singly";
  if (telling === "not at all") return;
  const isFlood = telling === "as a flood";
  await notify(change, {
    kind: "artifact.review",
    title: `${agent} has finished ${isFlood ? `${count} or more tasks that need` : "a task that needs"} review`,
    text: `In ${environment}. Read the work, then accept it or roll it back.`,
    path: isFlood ? "/reviews" : `/reviews/${id}`,
    audience: { permission: "approvals.decide", groups },
    key: isFlood ? `reviews ${environment} ${agent}` : `review ${id}`,
  });
}
