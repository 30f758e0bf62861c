import { randomUUID } from "node:crypto";
import type { AuditEvent } from "@/lib/ledger/event";
import { prepareForLog } from "@/lib/ledger/prepare";
import { inTransaction, type Sql, sqlIn, type Transaction } from "@/lib/server/platform/database";
import { groupCommit } from "@/lib/server/platform/group-commit";
import type { Platform } from "@/lib/server/services";
import { type Entry, extendStream, lockStream } from "./event-store";

export type NewEvent = Omit<AuditEvent, "time">;

/** How the server writes to the log. Events are masked on the way in. */
export interface AuditLog {
  /** Resolves once the events are committed. Concurrent callers share a commit. */
  append(events: NewEvent[]): Promise<void>;
  appendIn(tx: Transaction, events: NewEvent[]): Promise<void>;
}

type Unnumbered = Omit<Entry, "seq">;

export function createAuditLog({ pool, bus }: Platform): AuditLog {
  // No runtime can name a stream with a slash. Two streams keep a slow change from holding up decisions.
  const replica = `server/${randomUUID()}`;

  async function write(sql: Sql, stream: string, entries: Unnumbered[]): Promise<void> {
    const head = await lockStream(sql, `${replica}/${stream}`, { environment: null, agents: [] });
    await extendStream(
      sql,
      head,
      entries.map((entry, index) => ({ ...entry, seq: head.seq + index + 1 })),
    );
  }

  const commit = groupCommit(async (entries: Unnumbered[]) => {
    await inTransaction(pool, (sql) => write(sql, "calls", entries));
    bus.announce("events");
  });

  return {
    append: (events) => commit(events.map(stamped)),
    appendIn: (tx, events) => write(sqlIn(tx), "changes", events.map(stamped)),
  };
}

function stamped(fields: NewEvent): Unnumbered {
  const now = new Date();
  const event = prepareForLog({ ...fields, time: now.toISOString() });
  return { event, body: JSON.stringify(event), occurredAtMs: now.getTime() };
}
