import type { Sql } from "@/lib/server/platform/database";
import { bytesBefore, PAGE_BYTES } from "@/lib/server/platform/page";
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
export async function eventPage(sql: Sql, { from, values, order, limit, bytes = PAGE_BYTES }: PageQuery) {
  const rows = await sql<EventRow & { found: number }>(
    `SELECT ${EVENT_ROW}, found FROM (
       SELECT *, count(*) OVER ()::int AS found, ${bytesBefore("octet_length(body)", order)} AS before
       FROM (SELECT txn, stream, position, seq, hash, body, occurred_at, received_at FROM ${from}
             ORDER BY ${order} LIMIT ${limit}) chosen) sized
     WHERE before < ${bytes} ORDER BY ${order}`,
    values,
  );
  return { rows, isFull: rows.length === limit || rows.length < (rows[0]?.found ?? 0) };
}
