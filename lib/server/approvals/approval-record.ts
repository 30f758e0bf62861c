import type { ApprovalAnswer, ApprovalStatus } from "@/lib/contracts/approvals";
import type { DecideRequest } from "@/lib/contracts/decisions";
import { maskForLog } from "@/lib/filters";
import type { NewEvent } from "@/lib/server/audit/audit-log";
import type { Change } from "@/lib/server/platform/change";
import { lock, storable } from "@/lib/server/platform/database";
import type { Prisma, Approval as WholeRow } from "@/lib/server/platform/generated/client";
import type { Services } from "@/lib/server/services";

/** The sealed call can be megabytes, so it is read only where it is needed. */
export type Row = Omit<WholeRow, "sealedCall">;
export const LIGHT = { omit: { sealedCall: true } } as const;

export const OPEN_STATUSES: ApprovalStatus[] = ["pending", "approved"];

export const isOpen = (status: string) => OPEN_STATUSES.includes(status as ApprovalStatus);

/** Time runs out before the sweep says so. */
export function statusOf(row: Row): ApprovalStatus {
  return isOpen(row.status) && row.expiresAt <= new Date() ? "expired" : (row.status as ApprovalStatus);
}

/** Of the one call that the approval allows. */
export const digestOf = (row: Row) => row.editedDigest ?? row.callDigest;

export const askedEvent = (row: Row): NewEvent => JSON.parse(row.asked);

export const answersOf = (row: Row) => row.answers as ApprovalAnswer[];

export const standingApprovals = (row: Row) =>
  answersOf(row).filter((answer) => answer.decision === "approve" && !answer.superseded);

export const superseded = (row: Row) => answersOf(row).map((answer) => ({ ...answer, superseded: true }));

/** What is announced when one request changes. */
export const SUBJECT_PREFIX = "approval ";

export type Task = Pick<Row, "environment" | "agent" | "requestId">;

/** Every change to a task's approvals holds this, so racers on any replica take turns. */
export const lockTask = ({ tx }: Change, { environment, agent, requestId }: Task) =>
  lock(tx, `approvals ${environment} ${agent} ${requestId}`);

/** Runs `work` on the request as it stands once nobody else can change it. */
export function changeApproval<Result>(
  services: Services,
  seen: Task & { id: string },
  work: (change: Change, row: Row) => Promise<Result>,
): Promise<Result> {
  return services.change(async (change) => {
    await lockTask(change, seen);
    return work(change, await change.tx.approval.findUniqueOrThrow({ where: { id: seen.id }, ...LIGHT }));
  });
}

/** Closing a request erases its real arguments. */
export function updateApproval(change: Change, row: Row, fields: Prisma.ApprovalUpdateInput): Promise<Row> {
  const closes = typeof fields.status === "string" && !isOpen(fields.status);
  change.announce("approvals", SUBJECT_PREFIX + row.id);
  return change.tx.approval.update({
    where: { id: row.id },
    data: closes ? { ...fields, closedAt: new Date(), sealedCall: null, sealedBrief: null } : fields,
    ...LIGHT,
  });
}

/** Ends an open request whose call will not run under it. */
export async function closeUnused(change: Change, row: Row, status: "expired" | "withdrawn" | "void", why: string) {
  const wasApproved = row.status === "approved";
  const closed = await updateApproval(change, row, { status, closedBecause: storable(maskForLog(why).value) });
  const reason = wasApproved ? `It was approved, and never ran. ${why}` : why;
  change.record(approvalEvent(closed, { reason, ...(wasApproved && { detail: { execution: "never_ran" } }) }));
  return closed;
}

export function approvalEvent(row: Row, fields: Partial<NewEvent> = {}): NewEvent {
  const { request_id, task_id, step, call_id, agent, environment, tenant, user, tool, args_digest } = askedEvent(row);
  const call = { request_id, task_id, step, call_id, agent, environment, tenant, user, tool, args_digest };
  return {
    type: "approval",
    ...call,
    tier: row.tier as NewEvent["tier"],
    approval_id: row.id,
    status: row.status,
    ...fields,
  };
}

/** All that is needed to judge the call again with the same facts. */
export interface SealedCall {
  request: DecideRequest;
  editedArgs?: unknown;
}

export function unseal({ vault }: Services, row: Pick<WholeRow, "id" | "sealedCall">): SealedCall | undefined {
  return row.sealedCall ? JSON.parse(vault.open(row.id, row.sealedCall)) : undefined;
}

/** The call that the approval would allow. */
export function effectiveRequest({ request, editedArgs }: SealedCall): DecideRequest {
  return editedArgs === undefined ? request : { ...request, args: editedArgs };
}
