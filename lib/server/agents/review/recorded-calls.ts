import type { AuditEvent } from "@/lib/ledger/event";
import { DAY_MS } from "@/lib/ledger/months";
import type { Place } from "@/lib/server/agents/drafts";
import { inTransaction } from "@/lib/server/platform/database";
import { perServer } from "@/lib/server/platform/per-server";
import { takingTurns } from "@/lib/server/platform/turns";
import type { Services } from "@/lib/server/services";

const MAX_CALLS = 500_000;
const BATCH = 1000;

export type RecordedCall = AuditEvent & { tool: string };

export interface Scan extends Place {
  days: number;
  signal: AbortSignal;
  onProgress?(done: number, total: number): void;
  /** Returning true ends the scan. */
  visit(call: RecordedCall): boolean | undefined;
}

const DECISIONS = `FROM events WHERE type = 'decision' AND environment = $1 AND agent = $2 AND tool IS NOT NULL
  AND occurred_at >= $3 AND received_at >= $3`;

/** Scans go one at a time, so that they hold one database connection however many people are reviewing. */
const queueOf = perServer(() => ({ last: Promise.resolve() }));

/** Visits each recorded call once, newest first, and lets other requests in every few milliseconds. */
export function scanCalls(services: Services, scan: Scan): Promise<{ capped: boolean }> {
  const queue = queueOf(services);
  const result = queue.last.then(() => read(services, scan));
  queue.last = result.then(
    () => {},
    () => {},
  );
  return result;
}

function read({ pool }: Services, { environment, agent, days, signal, onProgress, visit }: Scan) {
  const values = [environment, agent, new Date(Date.now() - days * DAY_MS)];
  const isRepeat = repeatFinder();
  const pause = takingTurns();
  return inTransaction(pool, async (sql) => {
    signal.throwIfAborted();
    const [{ total } = { total: 0 }] = await sql<{ total: number }>(
      `SELECT count(*)::int AS total FROM (SELECT 1 ${DECISIONS} LIMIT ${MAX_CALLS + 1}) AS counted`,
      values,
    );
    await sql(`DECLARE calls CURSOR FOR SELECT body ${DECISIONS} ORDER BY occurred_at DESC LIMIT ${MAX_CALLS}`, values);
    // PostgreSQL reads the next batch while this one is judged. A scan that ends early leaves that one unawaited.
    const fetchBatch = () => {
      const batch = sql<{ body: string }>(`FETCH ${BATCH} FROM calls`);
      batch.catch(() => {});
      return batch;
    };
    for (let done = 0, batch = fetchBatch(); ; done += BATCH) {
      signal.throwIfAborted();
      const rows = await batch;
      if (rows.length === 0) return { capped: total > MAX_CALLS };
      batch = fetchBatch();
      onProgress?.(done, Math.min(total, MAX_CALLS));
      for (const { body } of rows) {
        const call: RecordedCall = JSON.parse(body);
        if (!isRepeat(call) && visit(call)) return { capped: false };
        const turn = pause();
        if (turn) await turn;
      }
    }
  });
}

/** A call that waits for approval is decided, and logged, again when it is answered. */
function repeatFinder(): (call: RecordedCall) => boolean {
  const approvals = new Set<string>();
  return ({ approval_id }) => approval_id !== undefined && approvals.size === approvals.add(approval_id).size;
}
