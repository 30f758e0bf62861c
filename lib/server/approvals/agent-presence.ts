import type { Services } from "@/lib/server/services";
import { SUBJECT_PREFIX } from "./approval-record";

/** Covers the gap between one poll and the next. */
const GRACE_MS = 5000;

/** Lets approvers see whether the agent is still there. With 0 seconds, it has hung up. */
export async function noteWaiting({ sql, bus, log }: Services, id: string, seconds: number): Promise<void> {
  const now = new Date();
  try {
    const [row] = await sql<{ was_waiting: boolean | null }>(
      `UPDATE approvals SET waiting_until = $2 FROM approvals earlier
       WHERE approvals.id = $1 AND earlier.id = $1 AND approvals.status = 'pending'
       RETURNING earlier.waiting_until > $3 AS was_waiting`,
      [id, seconds > 0 ? new Date(now.getTime() + seconds * 1000 + GRACE_MS) : null, now],
    );
    if (!row || Boolean(row.was_waiting) === seconds > 0) return;
    bus.emit("approvals", SUBJECT_PREFIX);
    await bus.notify(sql, "approvals", SUBJECT_PREFIX);
  } catch (err) {
    log.debug({ err }, "Could not note that an agent is waiting");
  }
}
