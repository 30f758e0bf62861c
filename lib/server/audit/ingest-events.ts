import type { BatchReceipt } from "@/lib/contracts/audit";
import { type AuditEvent, numberedEvent } from "@/lib/ledger/event";
import { prepareForLog } from "@/lib/ledger/prepare";
import { isSameEvent } from "@/lib/ledger/repeat";
import type { RuntimePrincipal } from "@/lib/server/access/principal";
import { inTransaction, type Sql } from "@/lib/server/platform/database";
import { describeErrors, fieldErrors, Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { takingTurns } from "@/lib/server/platform/turns";
import { chain, copyEvents, type Entry, entryOf, lockStream, readBody, type StreamHead } from "./event-store";
import { parseEvent } from "./parse-event";

/** Below this, a difference between clocks can't be told from the time that the batch took to arrive. */
const CLOCK_TOLERANCE_MS = 2_000;
const MAX_FAULT_LENGTH = 1_000;
const UTC_MILLISECONDS = "2000-01-01T00:00:00.000Z";

const numbered = numberedEvent.pick({ seq: true });

interface Arrival {
  /** Absent when the event has no usable number, so that not even a tombstone can stand in for it. */
  entry?: Entry;
  fault?: string;
}

export const ingestEvents: Handler<"POST /api/v1/events"> = async ({ pool, bus }, { key, body }) => {
  const now = new Date();
  const onServerClock = clockCorrection(body.sent_at, now);
  const arrivals: Arrival[] = [];
  const pause = takingTurns();
  for (const event of body.events) {
    arrivals.push(receive(event, key, onServerClock));
    const turn = pause();
    if (turn) await turn;
  }

  const receipt = await inTransaction(pool, async (sql, client) => {
    const head = await lockStream(sql, body.stream, { environment: key.environment, agents: [...key.agents] }, now);
    if (!head.agents.some((agent) => key.agents.has(agent))) {
      throw new Problem("conflict", `The stream ${head.id} belongs to other agents. Choose a new random id.`);
    }
    const { receipt, fresh } = sortOut(arrivals, head, await storedBodies(sql, head, arrivals));
    if (fresh.length === 0) return receipt;
    if (head.environment !== key.environment) {
      throw new Problem("conflict", `The stream ${head.id} belongs to another environment. Choose a new random id.`);
    }
    await copyEvents(client, chain(head, fresh, now));
    return receipt;
  });
  if (receipt.duplicates < arrivals.length) bus.announce("events");
  return receipt;
};

/** Gives a writer's time as ours: never in the future, and never before 1970. */
function clockCorrection(sentAt: string | undefined, now: Date): (time: string) => string {
  const offset = sentAt ? now.getTime() - Date.parse(sentAt) : 0;
  const correction = Math.abs(offset) < CLOCK_TOLERANCE_MS ? 0 : offset;
  const latest = now.toISOString();
  return (time) => {
    const isInOurForm = time.length === UTC_MILLISECONDS.length && time.endsWith("Z");
    if (correction === 0 && isInOurForm && time > UTC_MILLISECONDS && time <= latest) return time;
    return new Date(Math.max(0, Math.min(Date.parse(time) + correction, now.getTime()))).toISOString();
  };
}

function receive(sent: unknown, key: RuntimePrincipal, onServerClock: (time: string) => string): Arrival {
  const { data, error } = parseEvent(sent);
  if (data?.agent && key.agents.has(data.agent)) {
    const event: AuditEvent & { seq?: number } = data;
    const { seq } = data;
    event.seq = undefined;
    event.environment = key.environment;
    return { entry: entryOf(prepareForLog(event), seq, onServerClock(event.time)) };
  }

  const why = error ? describeErrors(fieldErrors(error)) : "agent: must be one that this key acts for.";
  const fault = why.slice(0, MAX_FAULT_LENGTH);
  const seq = numbered.safeParse(sent).data?.seq;
  if (seq === undefined) return { fault };
  const time = new Date().toISOString();
  const request_id = numberedEvent.shape.request_id.safeParse((sent as AuditEvent).request_id).data;
  const tombstone: AuditEvent = { type: "tombstone", time, request_id, environment: key.environment, reason: fault };
  return { fault, entry: entryOf(prepareForLog(tombstone), seq, time) };
}

async function storedBodies(sql: Sql, head: StreamHead, arrivals: Arrival[]): Promise<Map<number, string>> {
  const repeats = arrivals.flatMap(({ entry }) => (entry && entry.seq <= head.seq ? entry.seq : []));
  if (repeats.length === 0) return new Map();
  const stored = await sql<{ seq: number; body: string }>(
    `SELECT seq::float8, body FROM events WHERE stream = $1 AND position = ANY($2::bigint[]) AND seq = position
     UNION ALL
     SELECT seq::float8, body FROM events WHERE stream = $1 AND seq = ANY($2::bigint[]) AND seq <> position`,
    [head.id, repeats],
  );
  return new Map(stored.map(({ seq, body }) => [seq, body]));
}

function sortOut(arrivals: Arrival[], head: StreamHead, bodies: Map<number, string>) {
  const receipt: BatchReceipt = { accepted: 0, duplicates: 0, rejected: [] };
  const fresh: Entry[] = [];
  for (const [index, { entry, fault }] of arrivals.entries()) {
    const earlier = entry && bodies.get(entry.seq);
    // With no gap to fill, an old number that is not stored has been and gone with retention.
    const isExpired = entry && entry.seq <= head.seq && head.seq === head.position;
    const isFresh = entry && earlier === undefined && !isExpired;
    if (isFresh) {
      fresh.push(entry);
      bodies.set(entry.seq, entry.body);
    }
    const reason = fault ?? (entry && earlier !== undefined ? clash(earlier, entry.body) : undefined);
    if (reason) receipt.rejected.push({ index, seq: entry?.seq ?? null, reason });
    else if (isFresh) receipt.accepted++;
    else receipt.duplicates++;
  }
  return { receipt, fresh };
}

function clash(earlier: string, body: string): string | undefined {
  if (earlier === body || isSameEvent(readBody(earlier), readBody(body))) return undefined;
  return "seq: another event has this number already.";
}
