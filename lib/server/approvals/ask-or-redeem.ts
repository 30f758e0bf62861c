import type { DecideAnswer } from "@/lib/contracts/decisions";
import { decisionAt } from "@/lib/policy/decision";
import type { JudgedCall } from "@/lib/server/decisions/judge-call";
import type { Change } from "@/lib/server/platform/change";
import { storable, type Transaction } from "@/lib/server/platform/database";
import type { Services } from "@/lib/server/services";
import { closeUnused, isOpen, LIGHT, lockTask, type Row, statusOf, unseal, updateApproval } from "./approval-record";
import { callDigest, whyUnbindable } from "./call-digest";
import { openApproval } from "./open-approval";
import { isOutdated, reconsider } from "./reconsider";

/** How an earlier request bears on a call. */
type Standing = { row: Row; kind: "redeemed" | "closed" | "approved" | "edited" | "pending" };

/**
 * Answers a call from the approvals of its task, and logs what is new. Gives nothing where no approval is concerned.
 * `awaited` is the request that this very poll has been waiting on.
 */
export async function askOrRedeem(
  services: Services,
  judged: JudgedCall,
  awaited?: string,
): Promise<DecideAnswer | undefined> {
  const seen = await standingOf(services.db, judged, awaited);
  if (!seen && judged.decision.outcome !== "approval") return undefined;
  if (seen?.kind === "pending" && !isOutdated(seen.row, judged) && !hasNewTask(seen.row, judged)) {
    return pending(judged, seen.row);
  }

  return services.change(async (change) => {
    await lockTask(change, taskOf(judged));
    const { kind, row } = (await standingOf(change.tx, judged, awaited)) ?? {};
    if (!row) return ask(services, change, judged);
    if (kind === "closed") return tellOnce(change, judged, row, refused(row));
    if (kind === "edited") return tellOnce(change, judged, row, await redirected(services, change, row));
    if (kind === "redeemed") {
      return judged.decision.outcome === "deny" ? logged(change, judged, judged.decision) : allowed(judged, row);
    }

    const current = await reconsider(change, row, judged);
    if (current.status === "void") {
      if (judged.decision.outcome !== "deny") return ask(services, change, judged);
      return logged(change, judged, { ...judged.decision, approval_id: row.id, approval_status: "void" });
    }
    if (current.status === "approved") {
      if (judged.spendPreparation && !(await judged.spendPreparation(change.tx))) {
        const why = "Another call has used the preparation that this one needs.";
        return logged(change, judged, refused(await closeUnused(change, current, "void", why)));
      }
      await updateApproval(change, row, { status: "used", toldAttempt: judged.request.attempt_id ?? null });
      return logged(change, judged, allowed(judged, current));
    }
    // A restarted task takes its request over, so that cancelling it withdraws the request.
    if (hasNewTask(row, judged)) await updateApproval(change, row, { taskId: judged.request.task_id });
    return pending(judged, current);
  });
}

const taskOf = ({ environment, request }: JudgedCall) => ({
  environment,
  agent: request.agent,
  requestId: request.request_id,
});

const hasNewTask = (row: Row, { request }: JudgedCall) =>
  request.task_id !== undefined && request.task_id !== row.taskId;

async function standingOf(db: Transaction, judged: JudgedCall, awaited?: string): Promise<Standing | undefined> {
  const { tool, attempt_id, task_id, context } = judged.request;
  const digest = callDigest(judged);
  const rows = await db.approval.findMany({
    where: {
      ...taskOf(judged),
      tenant: context?.tenant ?? null,
      user: context?.user ?? null,
      tool: storable(tool),
      OR: [{ callDigest: digest }, { editedDigest: digest }, { status: "rejected", retryAllowed: false }],
    },
    orderBy: { createdAt: "desc" },
    ...LIGHT,
  });
  const first = (kind: Standing["kind"], matches: (row: Row, status: string) => boolean) => {
    const row = rows.find((row) => matches(row, statusOf(row)));
    return row && { kind, row };
  };
  const allowsThis = (row: Row) => (row.editedDigest ?? row.callDigest) === digest;
  const askedThis = (row: Row) => row.callDigest === digest;
  return (
    first("redeemed", (row, status) => status === "used" && allowsThis(row) && row.toldAttempt === attempt_id) ??
    first("closed", (row, status) => status === "rejected" && !row.retryAllowed) ??
    first("approved", (row, status) => status === "approved" && allowsThis(row)) ??
    first("edited", (row, status) => status === "approved" && askedThis(row)) ??
    first("pending", (row, status) => status === "pending" && askedThis(row)) ??
    first("closed", (row, status) => status === "rejected" && askedThis(row)) ??
    first("closed", (row, status) => status === "withdrawn" && row.taskId === task_id) ??
    first("closed", (row, status) => row.id === awaited && endsTheWait(row, status, judged))
  );
}

/** A request that was voided only because the call needs more is asked anew instead. */
function endsTheWait(row: Row, status: string, { decision }: JudgedCall): boolean {
  if (status === "void") return decision.outcome === "deny" || row.decision === null;
  return !isOpen(status) && status !== "used";
}

async function ask(services: Services, change: Change, judged: JudgedCall): Promise<DecideAnswer> {
  if (judged.decision.outcome !== "approval") return logged(change, judged, judged.decision);
  const fault = whyUnbindable(judged);
  if (fault) return logged(change, judged, decisionAt("deny", fault, "approvals"));
  const row = await openApproval(services, change, judged);
  if (row) return pending(judged, row);
  const reason = "This agent has too many requests waiting for approval. Ask again once some are answered.";
  return logged(change, judged, decisionAt("deny", reason, "approvals.max_pending"));
}

function logged(change: Change, judged: JudgedCall, answer: DecideAnswer): DecideAnswer {
  const { outcome, tier, reason, rule, approval_id, approval_status } = answer;
  change.record({ ...judged.event, outcome, tier, reason, rule, approval_id, status: approval_status });
  return answer;
}

/** A new try at a refused call is logged. A repeat of the same try is not, and an edit is logged only once. */
async function tellOnce(change: Change, judged: JudgedCall, row: Row, answer: DecideAnswer): Promise<DecideAnswer> {
  const attempt = judged.request.attempt_id ?? (answer.approval_status === "edited" ? "" : undefined);
  if (row.toldAttempt === attempt) return answer;
  await change.tx.approval.updateMany({ where: { id: row.id }, data: { toldAttempt: attempt ?? null } });
  return logged(change, judged, answer);
}

function pending({ decision }: JudgedCall, row: Row): DecideAnswer {
  const asked =
    decision.tier === row.tier
      ? decision
      : decisionAt(row.tier as "medium" | "high", "The call is waiting for an approver.", row.rule ?? undefined);
  return { ...asked, approval_id: row.id, approval_status: "pending", expires_at: row.expiresAt.toISOString() };
}

function allowed({ decision }: JudgedCall, row: Row): DecideAnswer {
  const reason = `An approver approved this call${row.editedDigest ? ", with edited arguments" : ""}.`;
  const tier = row.tier as "medium" | "high";
  return { outcome: "allow", tier, reason, rule: decision.rule, approval_id: row.id, approval_status: "used" };
}

async function redirected(services: Services, { tx }: Change, row: Row): Promise<DecideAnswer> {
  const call = unseal(services, await tx.approval.findUniqueOrThrow({ where: { id: row.id } }));
  const reason = "An approver approved this call with other arguments. Only a call with those may run.";
  return {
    ...decisionAt("deny", reason, "edited"),
    approval_id: row.id,
    approval_status: "edited",
    approved_args: call?.editedArgs,
  };
}

function refused(row: Row): DecideAnswer {
  const status = statusOf(row) as "rejected" | "expired" | "withdrawn" | "void";
  const about = { approval_id: row.id, approval_status: status };
  if (status !== "rejected") {
    return {
      ...decisionAt("deny", row.closedBecause ?? "The request expired, so the call did not run.", status),
      ...about,
    };
  }
  const next = row.retryAllowed
    ? "You may ask again with other arguments."
    : `${row.tool} is denied for the rest of this task.`;
  const note = row.justification ? ` Their note: ${row.justification}` : "";
  const reason = `An approver rejected the call. ${next}${note}`;
  return { ...decisionAt("deny", reason, "rejected"), ...about, retry_allowed: row.retryAllowed };
}
