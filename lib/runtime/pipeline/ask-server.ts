import { ApiError } from "@/lib/client";
import type { DecideAnswer } from "@/lib/contracts/decisions";
import { BOUNDS } from "@/lib/policy/bounds";
import { type Decision, decisionAt, type Tier } from "@/lib/policy/decision";
import { ApprovalPendingError, messageOf, type RefusalCode, RefusedError, refusal } from "@/lib/runtime/errors";
import { backOff, succeedsWithin } from "@/lib/runtime/timing";
import { LONG_POLL_SECONDS } from "@/lib/runtime/transport";
import type { Attempt } from "./attempt";
import type { ApprovalHandle } from "./types";

const SEND_STORY_WITHIN_MS = 2000;
/** How long to keep trying for a call that does not wait for an approver. */
const BRIEF_OUTAGE_MS = 3000;
/** And for one that does, until the server has said when its request expires. */
const LONG_OUTAGE_MS = 24 * 60 * 60 * 1000;
const EXPIRY_MARGIN_MS = 300;
const CODE_OF: Partial<Record<string, RefusalCode>> = {
  rejected: "rejected",
  expired: "expired",
  withdrawn: "cancelled",
};

/** Has the server judge and record the call, and waits while an approver is asked. Only its `allow` ends this well. */
export async function askServer(attempt: Attempt): Promise<Decision> {
  const { journal, source } = attempt.task.session;
  const { wait = Number.POSITIVE_INFINITY, onWaiting } = attempt.options;
  const { signal, dispose } = attempt.interruption();
  const started = performance.now();
  const waited = () => performance.now() - started;
  const patience = Number(wait) || 0;
  let pending: ApprovalHandle | undefined;
  try {
    for (let failures = 0; ; ) {
      // The machine may have slept through the wait.
      if (typeof source.agent(attempt.task.state.agent) === "string") await source.catchUp();
      for (let lease = attempt.lease(); lease; lease = attempt.lease()) await lease;
      const local = attempt.judge();
      const needsApprover = local.outcome === "approval" || attempt.approvalId !== undefined;
      const budget = needsApprover ? Math.max(patience, BRIEF_OUTAGE_MS) : BRIEF_OUTAGE_MS;
      // Past its expiry, asking again would open a new request, and so on for ever.
      const openFor = pending?.expiresAt
        ? Date.parse(pending.expiresAt) - source.serverNow() - EXPIRY_MARGIN_MS
        : LONG_OUTAGE_MS;
      if (openFor <= 0) throw expired();
      const hold = pending ? Math.max(0, Math.min(LONG_POLL_SECONDS * 1000, openFor, patience - waited())) / 1000 : 0;
      const askedAt = waited();
      let answer: DecideAnswer;
      try {
        // The approver should see the task's input and plan, but a long backlog must not hold the request up.
        if (!pending) await succeedsWithin(SEND_STORY_WITHIN_MS, journal.drain());
        answer = await decide(attempt, local.tier, hold, signal, budget - waited() + BRIEF_OUTAGE_MS);
        failures = 0;
      } catch (error) {
        source.noticeRevocation(error);
        if (signal.aborted || source.revoked) continue;
        if (error instanceof ApiError && !error.isTemporary) {
          throw refusal("denied", `Gatehouse refused to judge the call: ${error.message}`);
        }
        if (waited() >= (pending ? budget : Math.min(budget, LONG_OUTAGE_MS))) {
          throw refusal("unavailable", `The call needs an answer from Gatehouse, and got none. ${messageOf(error)}`);
        }
        await backOff(++failures, { signal, ref: true });
        continue;
      }

      attempt.approvalId = answer.approval_id ?? attempt.approvalId;
      const { outcome, tier, reason, rule } = answer;
      if (outcome === "allow") {
        if (local.outcome === "allow" || answer.approval_id) return { outcome, tier, reason, rule };
        throw refusal("denied", "The call needs an approver, and Gatehouse allowed it without naming an approval.");
      }
      if (outcome === "deny" && answer.approved_args !== undefined) {
        attempt.edit(answer.approved_args);
        pending = undefined;
        continue;
      }
      if (outcome !== "approval" || !answer.approval_id) throw deniedByServer(attempt, answer);

      if (answer.approval_id !== pending?.approvalId) {
        pending = handleOf(attempt, answer.approval_id, answer.expires_at);
        onWaiting?.(pending);
      } else if (waited() - askedAt < Math.min(100, hold * 1000)) {
        await backOff(1, { signal, ref: true });
      }
      if (waited() < patience) continue;
      const stillWaiting = `${attempt.tool} did not run: it is waiting for an approver. Make the same call again later.`;
      // A caller that meant not to wait has not given up, and the server has recorded that it asked.
      attempt.isRecorded = patience === 0;
      throw new ApprovalPendingError(
        patience === 0 ? { outcome, tier, rule, reason: stillWaiting } : decisionAt("deny", stillWaiting, rule),
        pending,
      );
    }
  } finally {
    dispose();
  }
}

async function decide(attempt: Attempt, minTier: Tier, wait: number, signal: AbortSignal, withinMs: number) {
  const { session, state } = attempt.task;
  const { currentText } = attempt.options;
  const request = new AbortController();
  const abort = () => request.abort();
  signal.throwIfAborted();
  const timer = setTimeout(abort, Math.min(Math.max(withinMs, BRIEF_OUTAGE_MS), LONG_OUTAGE_MS));
  signal.addEventListener("abort", abort);
  try {
    return await session.api("POST /api/v1/decide", {
      signal: request.signal,
      body: {
        agent: state.agent,
        tool: attempt.tool,
        args: attempt.args,
        context: attempt.context,
        request_id: state.requestId,
        attempt_id: attempt.id,
        min_tier: minTier,
        wait,
        reason: attempt.agentReason,
        task_id: state.taskId,
        task_type: state.type,
        scope: state.scope,
        flagged: state.flagged,
        step: attempt.step,
        runtime: session.id,
        current_text: currentText !== undefined && currentText.length <= BOUNDS.replacedText ? currentText : undefined,
        counted: true,
      },
    });
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

function expired(): RefusedError {
  return refusal("expired", "No approver answered before the request expired, so the call did not run.");
}

function deniedByServer(attempt: Attempt, answer: DecideAnswer): RefusedError {
  const { reason, rule, approval_status: status = "" } = answer;
  attempt.isRecorded = true;
  if (status === "rejected" && !answer.retry_allowed) {
    attempt.task.state.rejected.push([attempt.tool, `${attempt.tool} is closed for the rest of this task. ${reason}`]);
  }
  return new RefusedError(CODE_OF[status] ?? "denied", decisionAt("deny", reason, rule), attempt.approvalId);
}

function handleOf(attempt: Attempt, approvalId: string, expiresAt?: string): ApprovalHandle {
  const { task, tool, args, agentReason: reason, context } = attempt;
  return structuredClone({ approvalId, expiresAt, task: task.state, tool, args, reason, context });
}
