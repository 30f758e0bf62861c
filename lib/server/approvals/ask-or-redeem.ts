import { randomUUID } from "node:crypto";
import type { DecideAnswer } from "@/lib/contracts/decisions";
import { canonicalJson } from "@/lib/ledger/canonical";
import { sha256 } from "@/lib/ledger/digest";
import { prepareForLog } from "@/lib/ledger/prepare";
import { durationMs } from "@/lib/policy";
import { isStricter, type Tier } from "@/lib/policy/decision";
import type { JudgedCall } from "@/lib/server/decisions/judge-call";
import type { Change } from "@/lib/server/platform/change";
import { lock } from "@/lib/server/platform/database";
import type { Approval as Row } from "@/lib/server/platform/generated/client";
import type { Services } from "@/lib/server/services";
import { approvalEvent, moveApproval, OPEN_STATUSES, statusOf } from "./approval-record";

const DEFAULT_EXPIRY = "24h";

/** Answers a call that needs approval, from the state of the approval bound to it. */
export function askOrRedeem(services: Services, judged: JudgedCall): Promise<DecideAnswer> {
  const { environment, request, decision, event } = judged;
  const { agent, request_id, tool, context = {}, attempt_id } = request;
  const callDigest = sha256(canonicalJson([environment, agent, request_id, tool, event.args_digest, context]));

  return services.change(async (change) => {
    await lock(change.tx, `call ${callDigest}`);
    const row = await change.tx.approval.findFirst({ where: { callDigest }, orderBy: { createdAt: "desc" } });
    const status = row && statusOf(row);

    if (row && status === "rejected") {
      const reason = `${row.decidedBy} rejected this call${row.justification ? `: ${row.justification}` : "."}`;
      const answer = { ...decision, outcome: "deny", tier: "deny", reason, approval_id: row.id } as const;
      change.record({ ...event, ...answer });
      return { ...answer, approval_status: status, retry_allowed: false };
    }
    if (row && status === "used" && attempt_id && row.usedByAttempt === attempt_id) return allowed(judged, row);
    if (row && status && OPEN_STATUSES.includes(status)) {
      if (isStricter(decision.tier, row.tier as Tier)) {
        const voided = await moveApproval(change, row, "void");
        if (voided) change.record(approvalEvent(voided, { reason: "The call now needs a higher tier." }));
      } else if (status === "approved" && (await moveApproval(change, row, "used", { usedByAttempt: attempt_id }))) {
        const { approval_status, ...answer } = allowed(judged, row);
        change.record({ ...event, ...answer });
        return { ...answer, approval_status };
      } else if (status === "pending") return pending(judged, row);
    }
    return pending(judged, await openApproval(services, change, judged, callDigest));
  });
}

async function openApproval({ vault }: Services, change: Change, judged: JudgedCall, callDigest: string): Promise<Row> {
  const { environment, request, args, decision, policy } = judged;
  const id = randomUUID();
  const event = { ...judged.event, approval_id: id };
  const row = await change.tx.approval.create({
    data: {
      id,
      callDigest,
      status: "pending",
      tier: decision.tier,
      environment,
      agent: request.agent,
      version: event.version ?? 0,
      requestId: request.request_id,
      asked: JSON.stringify(prepareForLog({ ...event, time: new Date().toISOString() })),
      sealedArgs: vault.seal(id, JSON.stringify(args)),
      expiresAt: new Date(Date.now() + durationMs(policy?.document.approvals?.expires_in ?? DEFAULT_EXPIRY)),
    },
  });
  change.record(event);
  change.announce("approvals", id);
  return row;
}

function pending({ decision }: JudgedCall, row: Row): DecideAnswer {
  return { ...decision, approval_id: row.id, approval_status: "pending", expires_at: row.expiresAt.toISOString() };
}

function allowed({ decision }: JudgedCall, row: Row): DecideAnswer {
  const reason = `${row.decidedBy} approved this call.`;
  return { ...decision, outcome: "allow", reason, approval_id: row.id, approval_status: "used" };
}
