import { setImmediate as nextTurn } from "node:timers/promises";
import { type Decision, isStricter } from "@/lib/policy/decision";
import { messageOf, RefusedError, refusal } from "@/lib/runtime/errors";
import { succeedsWithin } from "@/lib/runtime/timing";
import { askServer } from "./ask-server";
import type { Attempt } from "./attempt";
import type { Permit } from "./types";

const TURN_EVERY_MS = 10;
const SEND_DENIAL_WITHIN_MS = 2000;
let turnedAt = 0;

/**
 * The pipeline's first half: copy, filter, judge, record, approve. With `takesPlace`, the call also gets its place among
 * those that may run at once, which the caller gives back through `attempt.release`.
 */
export async function authorize(attempt: Attempt, args: unknown, takesPlace: boolean): Promise<Permit> {
  const { task } = attempt;
  const { source, journal } = task.session;
  try {
    attempt.take(args);
    // A loop of calls that never waits for I/O would otherwise starve the bundle's updates and the spool's timers.
    if (performance.now() - turnedAt > TURN_EVERY_MS) {
      await nextTurn();
      turnedAt = performance.now();
    }
    // A serverless host freezes the process between requests, and the long poll with it.
    const wasFrozen = !journal.isLasting && !source.isCurrent;
    if (wasFrozen || typeof source.agent(task.state.agent) === "string") await source.catchUp();

    attempt.filter();
    for (let lease = attempt.lease(); lease; lease = attempt.lease()) await lease;
    let decision = attempt.judge();
    let granted: Decision | undefined;
    for (;;) {
      if (!granted && (decision.outcome === "approval" || !journal.isLasting)) {
        attempt.release?.();
        attempt.release = undefined;
        granted = await askServer(attempt);
        if (journal.isLasting) await journal.sync();
      } else {
        const waiting = takesPlace && !attempt.release ? takePlace(attempt) : undefined;
        if (!waiting) break;
        await waiting;
      }
      // Time has passed: the policy, the breaker or a link on disk may have changed.
      decision = attempt.judge();
      if (granted && isStricter(decision.tier, granted.tier)) {
        throw refusal(
          "denied",
          `The call became riskier while it waited, so ask again. ${decision.reason}`,
          decision.rule,
        );
      }
    }
    if (granted) return attempt.permit(granted);

    const event = attempt.decisionEvent(decision);
    task.record(event);
    const permit = attempt.permit(decision);
    if (event.sensitive) await journal.sync();
    return permit;
  } catch (error) {
    attempt.settle(false);
    const refused = asRefusal(error, attempt);
    if (attempt.isRecorded) throw refused;
    task.recordIfAble(attempt.decisionEvent(refused.decision));
    if (!journal.isLasting) await succeedsWithin(SEND_DENIAL_WITHIN_MS, journal.flush());
    throw refused;
  }
}

/** Returns a promise only when the call has to queue. */
function takePlace(attempt: Attempt): Promise<void> | undefined {
  const { limiter } = attempt.task.session;
  const call = attempt.limited();
  attempt.release = limiter.enter(call);
  if (attempt.release) return undefined;
  const { signal, dispose } = attempt.interruption();
  return limiter
    .queue(call, signal)
    .then((release) => {
      attempt.release = release;
    })
    .finally(dispose);
}

/** An error while deciding is a denial. */
function asRefusal(error: unknown, attempt: Attempt): RefusedError {
  const reason = `The call could not be judged and recorded, so it did not run: ${messageOf(error)}`;
  const { code, decision, approvalId } = error instanceof RefusedError ? error : refusal("unavailable", reason);
  if (error instanceof RefusedError && approvalId === attempt.approvalId) return error;
  return new RefusedError(code, decision, attempt.approvalId);
}
