import type { Sql } from "@/lib/server/platform/database";
import { withinPage } from "@/lib/server/platform/page";
import { EVENT_ROW, type EventRow } from "./event-store";

interface PageQuery {
  /** What follows `FROM`, up to the order. */
  from: string;
  values: unknown[];
  order: string;
  limit: number;
  bytes?: number;
}

/** The first events in this order. One can be 250 KB, so they are bounded by size too. `isFull`: there may be more. */
export async function eventPage(sql: Sql, { from, values, order, limit, bytes }: PageQuery) {
  const chosen = `SELECT txn, stream, position, seq, hash, body, occurred_at, received_at FROM ${from} ORDER BY ${order} LIMIT ${limit}`;
  const rows = await sql<EventRow & { more: boolean }>(
    `SELECT ${EVENT_ROW}, more FROM ${withinPage(chosen, order, { bytes })}`,
    values,
  );
  return { rows, isFull: rows.length === limit || rows.at(-1)?.more === true };
}
