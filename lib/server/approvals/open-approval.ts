import { randomUUID } from "node:crypto";
import { prepareForLog } from "@/lib/ledger/prepare";
import { durationMs } from "@/lib/policy";
import { DEFAULT_EXPIRY } from "@/lib/policy/schema/approvals";
import type { JudgedCall } from "@/lib/server/decisions/judge-call";
import type { Change } from "@/lib/server/platform/change";
import { lock, storable } from "@/lib/server/platform/database";
import type { Services } from "@/lib/server/services";
import { LIGHT, type Row } from "./approval-record";
import { announceAsked } from "./asked-tools";
import { callDigest } from "./call-digest";
import { requirementsOf } from "./requirements";
import { sealCall } from "./seal-call";
import { tellApprovers } from "./tell-people";

const DEFAULT_MAX_PENDING = 100;

/** Puts a call to the approvers. Gives nothing when the agent has all the waiting requests that it may. */
export async function openApproval(services: Services, change: Change, judged: JudgedCall): Promise<Row | undefined> {
  const { environment, request, decision, policy } = judged;
  const { agent } = request;
  const settings = policy?.document.approvals ?? {};
  const now = new Date();

  await lock(change.tx, `inbox ${environment} ${agent}`);
  const waiting = await change.tx.approval.count({
    where: { environment, agent, status: "pending", expiresAt: { gt: now } },
  });
  if (waiting >= (settings.max_pending ?? DEFAULT_MAX_PENDING)) return undefined;

  const id = randomUUID();
  const event = { ...judged.event, approval_id: id };
  const lifetime = durationMs(settings.expires_in ?? DEFAULT_EXPIRY);
  const after = (text: string | undefined, share: number) =>
    new Date(now.getTime() + (text ? durationMs(text) : lifetime * share));
  const row = await change.tx.approval.create({
    data: {
      id,
      callDigest: callDigest(judged),
      status: "pending",
      environment,
      agent,
      version: event.version ?? 0,
      requestId: request.request_id,
      tenant: request.context?.tenant,
      user: request.context?.user,
      taskId: request.task_id,
      tool: storable(request.tool),
      rule: decision.rule && storable(decision.rule),
      asked: JSON.stringify(prepareForLog({ ...event, time: now.toISOString() })),
      ...sealCall(services, id, { request }),
      ...requirementsOf(judged),
      createdAt: now,
      remindAt: after(settings.remind_after, 1 / 2),
      escalateAt: after(settings.escalate_after, 3 / 4),
      expiresAt: after(undefined, 1),
    },
    ...LIGHT,
  });
  change.record(event);
  announceAsked(change, row);
  await tellApprovers(change, row, "requested");
  return row;
}
