import type { BatchReceipt } from "@/lib/contracts/audit";
import { type AuditEvent, numberedEvent } from "@/lib/ledger/event";
import { prepareForLog } from "@/lib/ledger/prepare";
import type { RuntimePrincipal } from "@/lib/server/access/principal";
import { inTransaction, type Sql } from "@/lib/server/platform/database";
import { describeErrors, fieldErrors, Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { type Entry, extendStream, lockStream, type StreamHead } from "./event-store";

/** Below this, a difference between clocks can't be told from the time that the batch took to arrive. */
const CLOCK_TOLERANCE_MS = 2_000;

interface Arrival {
  index: number;
  /** Absent when the event has no usable number, so that not even a tombstone can stand in for it. */
  entry?: Entry;
  fault?: string;
}

export const ingestEvents: Handler<"POST /api/v1/events"> = async ({ pool, bus }, { key, body }) => {
  const offset = body.sent_at ? Date.now() - Date.parse(body.sent_at) : 0;
  const correction = Math.abs(offset) < CLOCK_TOLERANCE_MS ? 0 : offset;
  const arrivals = body.events.map((event, index) => ({ index, ...receive(event, key, correction) }));

  const receipt = await inTransaction(pool, async (sql) => {
    const head = await lockStream(sql, body.stream, { environment: key.environment, agents: [...key.agents] });
    if (head.environment !== key.environment || !head.agents.some((agent) => key.agents.has(agent))) {
      throw new Problem("conflict", `The stream ${head.id} belongs to other agents. Choose a new random id.`);
    }
    return store(sql, head, arrivals);
  });
  bus.announce("events");
  return receipt;
};

function receive(sent: unknown, key: RuntimePrincipal, correction: number): Omit<Arrival, "index"> {
  const { data, error } = numberedEvent.safeParse(sent);
  if (data?.agent && key.agents.has(data.agent)) {
    const { seq, ...fields } = data;
    const event = prepareForLog({ ...fields, environment: key.environment });
    const occurredAtMs = Math.max(0, Math.min(Date.parse(event.time) + correction, Date.now()));
    return { entry: { seq, event, body: JSON.stringify(event), occurredAtMs } };
  }

  const fault = error ? describeErrors(fieldErrors(error)) : "agent: must be one that this key acts for.";
  const seq = numberedEvent.pick({ seq: true }).safeParse(sent).data?.seq;
  if (seq === undefined) return { fault };
  const now = new Date();
  const event: AuditEvent = { type: "tombstone", time: now.toISOString(), environment: key.environment, reason: fault };
  return { fault, entry: { seq, event, body: JSON.stringify(event), occurredAtMs: now.getTime() } };
}

async function store(sql: Sql, head: StreamHead, arrivals: Arrival[]): Promise<BatchReceipt> {
  const repeats = arrivals.flatMap(({ entry }) => (entry && entry.seq <= head.seq ? entry.seq : []));
  const stored =
    repeats.length === 0
      ? []
      : await sql<{ seq: number; body: string }>(
          "SELECT seq::float8, body FROM events WHERE stream = $1 AND seq = ANY($2::bigint[])",
          [head.id, repeats],
        );
  const bodies = new Map(stored.map(({ seq, body }) => [seq, body]));

  const receipt: BatchReceipt = { accepted: 0, duplicates: 0, rejected: [] };
  const fresh: Entry[] = [];
  for (const { index, entry, fault } of arrivals) {
    const earlier = entry && bodies.get(entry.seq);
    if (entry && earlier === undefined) {
      fresh.push(entry);
      bodies.set(entry.seq, entry.body);
    }
    const isFork = earlier !== undefined && earlier !== entry?.body;
    const reason = fault ?? (isFork ? "seq: another event has this number already." : undefined);
    if (reason) receipt.rejected.push({ index, seq: entry?.seq ?? null, reason });
    else if (earlier === undefined) receipt.accepted++;
    else receipt.duplicates++;
  }
  if (fresh.length > 0) await extendStream(sql, head, fresh);
  return receipt;
}
