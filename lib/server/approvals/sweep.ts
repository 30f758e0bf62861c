import type { Change } from "@/lib/server/platform/change";
import type { Prisma } from "@/lib/server/platform/generated/client";
import { perServer } from "@/lib/server/platform/per-server";
import type { Services } from "@/lib/server/services";
import {
  approvalEvent,
  changeApproval,
  closeUnused,
  isOpen,
  OPEN_STATUSES,
  type Row,
  statusOf,
  unseal,
  updateApproval,
} from "./approval-record";
import { judgeAgain } from "./reconsider";
import { tellApprovers, tellRequester } from "./tell-people";

const MOST_A_TURN = 200;

/** Reminds, escalates and expires whatever is due. */
export async function keepDeadlines(services: Services): Promise<void> {
  const due = { lte: new Date() };
  const where: Prisma.ApprovalWhereInput = {
    status: { in: OPEN_STATUSES },
    OR: [{ expiresAt: due }, { status: "pending", OR: [{ remindAt: due }, { escalateAt: due }] }],
  };
  const select = { id: true, environment: true, agent: true, requestId: true };
  for (const seen of await services.db.approval.findMany({
    where,
    select,
    orderBy: { createdAt: "asc" },
    take: MOST_A_TURN,
  })) {
    const live = await services.policies.in(seen.environment);
    const escalateTo = live.agents.get(seen.agent)?.policy.document.approvals?.escalate_to ?? [];
    await changeApproval(services, seen, (change, row) => meetDeadline(change, row, escalateTo));
  }
}

async function meetDeadline(change: Change, row: Row, escalatedTo: string[]): Promise<void> {
  if (!isOpen(row.status)) return;
  const isDue = (time: Date | null) => row.status === "pending" && time !== null && time <= new Date();
  if (statusOf(row) === "expired") {
    const why =
      row.status === "approved"
        ? "The agent did not come back in time."
        : "The request expired before it was approved.";
    const expired = await closeUnused(change, row, "expired", why);
    if (row.status === "pending") await tellApprovers(change, expired, "expired");
    await tellRequester(change, expired);
  } else if (isDue(row.escalateAt)) {
    const remindAt = isDue(row.remindAt) ? null : undefined;
    const escalated = await updateApproval(change, row, { escalateAt: null, remindAt, escalatedTo });
    change.record(approvalEvent(escalated, { status: "escalated", detail: { groups: escalatedTo } }));
    await tellApprovers(change, escalated, "escalated");
  } else if (isDue(row.remindAt)) {
    const reminded = await updateApproval(change, row, { remindAt: null });
    change.record(approvalEvent(reminded, { status: "reminded" }));
    await tellApprovers(change, reminded, "reminder");
  }
}

const rules = perServer(({ bus }) => {
  const state = { changes: 1, swept: 0 };
  bus.subscribe(["agents", "controls"], () => state.changes++);
  return state;
});

/** After a publish or a breaker change, takes out of the inbox what could no longer run. Answers and redemptions don't rely on it. */
export async function voidDenied(services: Services): Promise<void> {
  const state = rules(services);
  const { changes } = state;
  if (state.swept === changes) return;
  const where = { status: { in: OPEN_STATUSES }, expiresAt: { gt: new Date() } };
  for (const { id } of await services.db.approval.findMany({ where, select: { id: true } })) {
    if (services.draining.aborted) return;
    const row = await services.db.approval.findUniqueOrThrow({ where: { id } });
    const call = unseal(services, row);
    if (call) await judgeAgain(services, row, call);
  }
  state.swept = changes;
}
