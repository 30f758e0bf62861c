import { randomUUID } from "node:crypto";
import { SERVER_STREAM_PREFIX } from "@/lib/ledger/calls";
import type { AuditEvent } from "@/lib/ledger/event";
import { isoNow } from "@/lib/ledger/iso-now";
import { prepareForLog } from "@/lib/ledger/prepare";
import { type Sql, sqlIn, type Transaction } from "@/lib/server/platform/database";
import { type Commit, groupCommit } from "@/lib/server/platform/group-commit";
import type { Platform } from "@/lib/server/services";
import { chain, type Entry, entryOf, insertEvents, lockStream, type StreamHead } from "./event-store";

export type NewEvent = Omit<AuditEvent, "time">;

/** How the server writes to the log. Events are stamped and masked in place, so they are no longer the caller's. */
export interface AuditLog {
  /** Resolves once the events are committed. Concurrent callers share a commit. */
  append(events: NewEvent[]): Promise<void>;
  appendIn(tx: Transaction, events: NewEvent[]): Promise<void>;
}

const NO_OWNER = { environment: null, agents: [] };
const LANES = 3;

export function createAuditLog({ pool, sql, bus }: Platform): AuditLog {
  // No runtime can name a stream with a slash. Separate streams keep a slow change from holding up decisions.
  const newStream = (kind: string) => `${SERVER_STREAM_PREFIX}${kind}-${randomUUID()}`;
  const changes = newStream("changes");
  const prepared: Sql = async (text, values) => (await pool.query({ name: "append events", text, values })).rows;

  // This process is the stream's only writer, so it knows the head and a commit is one round trip.
  function lane(): Commit<Entry> {
    let calls: StreamHead | undefined;
    return async (entries) => {
      const now = new Date();
      const isThisMonths = calls && now.getTime() < startOfNextMonth(calls.receivedAt);
      const head = (isThisMonths && calls) || (await lockStream(sql, newStream("calls"), NO_OWNER, now));
      // After a failure nobody knows whether the commit went through, so the next one starts a new stream.
      calls = undefined;
      calls = await extend(prepared, head, entries, now);
      bus.announce("events");
    };
  }
  const commit = groupCommit(...Array.from({ length: LANES }, lane));

  return {
    append: (events) => (events.length === 0 ? Promise.resolve() : commit(stamped(events))),
    async appendIn(tx, events) {
      const now = new Date();
      await extend(sqlIn(tx), await lockStream(sqlIn(tx), changes, NO_OWNER, now), stamped(events), now);
    },
  };
}

async function extend(sql: Sql, head: StreamHead, entries: Entry[], now: Date): Promise<StreamHead> {
  for (const [index, entry] of entries.entries()) entry.seq = head.seq + index + 1;
  const extension = chain(head, entries, now);
  await insertEvents(sql, extension);
  return extension.to;
}

function stamped(events: NewEvent[]): Entry[] {
  const time = isoNow();
  return events.map((fields) => entryOf(prepareForLog(Object.assign(fields, { time })), 0, time));
}

function startOfNextMonth(time: Date): number {
  return Date.UTC(time.getUTCFullYear(), time.getUTCMonth() + 1);
}
