import type { Approval, ApprovalStatus } from "@/lib/contracts/approvals";
import { maskSecrets } from "@/lib/filters";
import type { NewEvent } from "@/lib/server/audit/audit-log";
import type { Change } from "@/lib/server/platform/change";
import type { Approval as Row } from "@/lib/server/platform/generated/client";
import type { Vault } from "@/lib/server/platform/vault";

export const OPEN_STATUSES: ApprovalStatus[] = ["pending", "approved"];

/** Time runs out before the sweep says so. */
export function statusOf(row: Row): ApprovalStatus {
  const status = row.status as ApprovalStatus;
  return OPEN_STATUSES.includes(status) && row.expiresAt <= new Date() ? "expired" : status;
}

/** Every change of status goes through here. Of several racing, the one that finds the row unchanged wins. */
export async function moveApproval(change: Change, row: Row, status: ApprovalStatus, fields: Partial<Row> = {}) {
  const data = { ...fields, status, sealedArgs: OPEN_STATUSES.includes(status) ? row.sealedArgs : null };
  const { count } = await change.tx.approval.updateMany({ where: { id: row.id, status: row.status }, data });
  if (count === 0) return undefined;
  change.announce("approvals", row.id);
  return { ...row, ...data };
}

export function approvalEvent(row: Row, fields: Partial<NewEvent> = {}): NewEvent {
  const { request_id, task_id, step, call_id, agent, environment, tenant, user, tool, args_digest, tier } =
    askedEvent(row);
  const call = { request_id, task_id, step, call_id, agent, environment, tenant, user, tool, args_digest, tier };
  return { type: "approval", ...call, approval_id: row.id, status: row.status, ...fields };
}

function askedEvent(row: Row): NewEvent {
  return JSON.parse(row.asked);
}

export function presentApproval(vault: Vault, row: Row): Approval {
  const asked = askedEvent(row);
  return {
    id: row.id,
    status: statusOf(row),
    tier: row.tier as Approval["tier"],
    agent: row.agent,
    environment: row.environment,
    version: row.version,
    request_id: row.requestId,
    tool: asked.tool ?? "",
    args: row.sealedArgs ? maskSecrets(JSON.parse(vault.open(row.id, row.sealedArgs))).value : asked.args,
    rule: asked.rule ?? null,
    reason: asked.reason ?? "",
    agent_reason: asked.agent_reason ?? null,
    user: asked.user ?? null,
    tenant: asked.tenant ?? null,
    created_at: row.createdAt.toISOString(),
    expires_at: row.expiresAt.toISOString(),
    decided_by: row.decidedBy,
    decided_at: row.decidedAt?.toISOString() ?? null,
    justification: row.justification,
  };
}
