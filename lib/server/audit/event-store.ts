import { GENESIS_HASH, linkHash } from "@/lib/ledger/chain";
import type { AuditEvent, StoredEvent } from "@/lib/ledger/event";
import type { Sql } from "@/lib/server/platform/database";
import type { Event } from "@/lib/server/platform/generated/client";

export interface StreamOwner {
  environment: string | null;
  agents: string[];
}

export interface StreamHead extends StreamOwner {
  id: string;
  seq: number;
  position: number;
  hash: string;
}

export interface Entry {
  seq: number;
  occurredAtMs: number;
  event: AuditEvent;
  body: string;
}

/** Creates the stream if it is new, and holds it until the transaction ends. */
export async function lockStream(sql: Sql, id: string, owner: StreamOwner): Promise<StreamHead> {
  const [head] = await sql<StreamHead>(
    `INSERT INTO streams (id, environment, agents, hash) VALUES ($1, $2, $3::text[], $4)
     ON CONFLICT (id) DO UPDATE SET updated_at = now()
     RETURNING id, environment, agents, seq::float8, position::float8, hash`,
    [id, owner.environment, owner.agents, GENESIS_HASH],
  );
  return head as StreamHead;
}

const SEARCHED = ["type", "request_id", "environment", "agent", "tool", "outcome", "tier", "tenant", "user"] as const;
const MAX_SEARCHED_LENGTH = 500;

/** Chains the entries onto a locked head. */
export async function extendStream(sql: Sql, head: StreamHead, entries: Entry[]): Promise<void> {
  const receivedAtMs = Date.now();
  let { hash, position, seq: highest } = head;
  const hashes = entries.map(({ seq, occurredAtMs, body }) => {
    highest = Math.max(highest, seq);
    hash = linkHash(hash, { stream: head.id, position: ++position, seq, occurredAtMs, receivedAtMs, body });
    return hash;
  });
  await sql(
    `WITH moved AS (UPDATE streams SET seq = $2::bigint, position = $3::bigint, hash = $4 WHERE id = $1)
     INSERT INTO events (stream, position, received_at, occurred_at, seq, hash, body,
                         type, request_id, environment, agent, tool, outcome, tier, tenant, user_name)
     SELECT $1, $5::bigint + n, to_timestamp($6::float8 / 1000), to_timestamp(ms / 1000), seq, hash, body,
            type, request_id, environment, agent, tool, outcome, tier, tenant, user_name
     FROM unnest($7::float8[], $8::bigint[], $9::text[], $10::text[], $11::text[], $12::text[], $13::text[],
                 $14::text[], $15::text[], $16::text[], $17::text[], $18::text[], $19::text[])
     WITH ORDINALITY AS entry (ms, seq, hash, body,
                               type, request_id, environment, agent, tool, outcome, tier, tenant, user_name, n)`,
    [
      head.id,
      highest,
      position,
      hash,
      head.position,
      receivedAtMs,
      entries.map((entry) => entry.occurredAtMs),
      entries.map((entry) => entry.seq),
      hashes,
      entries.map((entry) => entry.body),
      ...SEARCHED.map((field) => entries.map(({ event }) => searchable(event[field]))),
    ],
  );
}

function searchable(text: string | undefined): string | null {
  return text?.slice(0, MAX_SEARCHED_LENGTH).replaceAll("\0", "\uFFFD").toWellFormed() ?? null;
}

export function presentEvent(row: Event): StoredEvent {
  return {
    ...JSON.parse(row.body),
    id: `${row.stream}:${row.position}`,
    stream: row.stream,
    seq: Number(row.seq),
    position: Number(row.position),
    occurred_at: row.occurredAt.toISOString(),
    received_at: row.receivedAt.toISOString(),
    hash: row.hash,
  };
}
