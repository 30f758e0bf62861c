import { finished } from "node:stream/promises";
import type pg from "pg";
import { from as copyFrom } from "pg-copy-streams";
import { eventId, GENESIS_HASH, linkHash } from "@/lib/ledger/chain";
import type { AuditEvent, StoredEvent } from "@/lib/ledger/event";
import type { Sql } from "@/lib/server/platform/database";
import { SEARCH_COLUMNS, searchColumns } from "./columns";

export interface StreamOwner {
  environment: string | null;
  agents: string[];
}

export interface StreamHead {
  id: string;
  seq: number;
  position: number;
  hash: string;
  receivedAt: Date;
}

export interface LockedStream extends StreamHead, StreamOwner {
  txn: string;
}

export interface Entry {
  seq: number;
  occurredAt: string;
  body: string;
  columns: string;
}

export function entryOf(event: AuditEvent, seq: number, occurredAt: string): Entry {
  return { seq, occurredAt, body: JSON.stringify(event), columns: searchColumns(event) };
}

/** Creates the stream and the month's partition if they are new, and holds the stream until the transaction ends. */
export async function lockStream(sql: Sql, id: string, owner: StreamOwner, now: Date): Promise<LockedStream> {
  const [head] = await sql<LockedStream>(
    `INSERT INTO streams (id, environment, agents, hash, sealed_hash, received_at, sealed_received_at)
     SELECT $1, $2, $3::text[], $4, $4, moment, moment
     FROM (SELECT $5::text::timestamptz AS moment) given, add_events_partition(moment)
     ON CONFLICT (id) DO UPDATE SET seq = streams.seq
     RETURNING id, environment, agents, seq::float8, position::float8, hash,
               (extract(epoch FROM received_at) * 1000)::float8 AS "receivedAt",
               (pg_current_xact_id()::text::bigint + event_txn_shift())::text AS txn`,
    [id, owner.environment, owner.agents, GENESIS_HASH, now.toISOString()],
  );
  return { ...(head as LockedStream), receivedAt: new Date(head?.receivedAt ?? now) };
}

export interface Extension {
  from: StreamHead;
  to: StreamHead;
  /** A line an event, with tabs between its columns. No column holds a control character, so nothing needs escaping. */
  rows: string;
}

/** Chains the entries onto a head. A stream's times never run backwards, so retention takes only its start. */
export function chain(from: StreamHead & { txn?: string }, entries: Entry[], now: Date): Extension {
  const { id: stream, txn = "" } = from;
  const receivedAt = now < from.receivedAt ? from.receivedAt : now;
  const received_at = receivedAt.toISOString();
  let { hash, position, seq: highest } = from;
  const rows = entries.map(({ seq, occurredAt: occurred_at, body, columns }) => {
    const previous = hash;
    position++;
    highest = Math.max(highest, seq);
    hash = linkHash({ stream, position, seq, occurred_at, received_at, previous, body });
    return `${txn}\t${stream}\t${position}\t${seq}\t${occurred_at}\t${received_at}\t${previous}\t${hash}\t${body}\t${columns}`;
  });
  return { from, to: { id: stream, seq: highest, position, hash, receivedAt }, rows: rows.join("\n") };
}

const COLUMNS = `txn, stream, position, seq, occurred_at, received_at, previous, hash, body, ${SEARCH_COLUMNS.join(", ")}`;

const MOVE_HEAD = `UPDATE streams SET seq = $3::bigint, position = $4::bigint, hash = $5, received_at = $6::text::timestamptz
  WHERE id = $1 AND hash = $2 RETURNING id`;

function headValues({ from, to }: Extension): unknown[] {
  return [to.id, from.hash, to.seq, to.position, to.hash, to.receivedAt.toISOString()];
}

const INSERT_EVENTS = `WITH moved AS (${MOVE_HEAD}), stored AS (
    INSERT INTO events (${COLUMNS})
    SELECT (SELECT pg_current_xact_id()::text::bigint + shift FROM event_clock), id, f[3]::bigint, f[4]::bigint,
           f[5]::timestamptz, $6::text::timestamptz, f[7], f[8], f[9], ${SEARCH_COLUMNS.map((_, at) => `f[${at + 10}]`)}
    FROM moved, string_to_table($7 COLLATE "C", E'\\n') line, string_to_array(line, E'\\t', '') f)
  SELECT id FROM moved`;

/** One statement, so it needs no transaction around it. It stores nothing unless the head is where it was. */
export async function insertEvents(sql: Sql, extension: Extension): Promise<void> {
  const moved = await sql(INSERT_EVENTS, [...headValues(extension), extension.rows]);
  if (moved.length === 0) throw new Error(`The head of the stream ${extension.to.id} was moved by someone else.`);
}

export const COPY_EVENTS = `COPY events (${COLUMNS}) FROM STDIN (FORMAT csv, DELIMITER E'\\t', QUOTE E'\\x01')`;

/** For large batches, onto a stream that this transaction has locked. */
export async function copyEvents(client: pg.PoolClient, extension: Extension): Promise<void> {
  await finished(client.query(copyFrom(COPY_EVENTS)).end(extension.rows));
  await client.query(MOVE_HEAD, headValues(extension));
}

/** What Prisma gives for an event, and what `EVENT_ROW` selects. */
export interface EventRow {
  txn: bigint | string;
  stream: string;
  position: bigint | string;
  seq: bigint | string;
  occurredAt: Date | number;
  receivedAt: Date | number;
  hash: string;
  body: string;
}

/** The driver reads a number many times faster than a timestamp. */
export const EVENT_ROW = `txn, stream, position, seq, hash, body,
  round(date_part('epoch', occurred_at) * 1000) AS "occurredAt", round(date_part('epoch', received_at) * 1000) AS "receivedAt"`;

export function presentEvent(row: EventRow): StoredEvent {
  const position = Number(row.position);
  return Object.assign(readBody(row.body), {
    id: eventId({ stream: row.stream, position }),
    stream: row.stream,
    seq: Number(row.seq),
    position,
    occurred_at: new Date(row.occurredAt).toISOString(),
    received_at: new Date(row.receivedAt).toISOString(),
    hash: row.hash,
  });
}

/** A row that was damaged in the database must not hide the ones around it. */
export function readBody(body: string): AuditEvent {
  try {
    const event = JSON.parse(body);
    if (typeof event.type === "string") return event;
  } catch {}
  return { type: "tombstone", time: new Date(0).toISOString(), reason: "The stored event is damaged. Verify the log." };
}
