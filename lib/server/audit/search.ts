import type { Handler } from "@/lib/server/platform/http/route";
import { withinPage } from "@/lib/server/platform/page";
import { EVENT_ROW, type EventRow, presentEvent } from "./event-store";
import { beyond, byColumns, byText, type Condition, type Place, queryWith } from "./selection";

/** An index on text would slow every write several times over, so a page reads this many events and no more. */
export const READ_FOR_TEXT = 10_000;

const NEWEST_FIRST = "ORDER BY occurred_at DESC, stream DESC, position DESC";

export const searchEvents: Handler<"GET /api/v1/events"> = async ({ sql }, { query }) => {
  const { limit, text } = query;
  const columns = await byColumns(sql, query);
  const older = beyond("<", placeOf(query.after));
  const matches = byText(text);
  const mostRead = text === undefined ? limit + 1 : READ_FOR_TEXT;
  const chosen: Condition = (bind) => `SELECT *, ${matches(bind)} AS matches
    FROM (SELECT *, row_number() OVER () AS n
          FROM (SELECT txn, stream, position, seq, hash, body, occurred_at, received_at FROM events
                WHERE ${columns(bind)} AND ${older(bind)} ${NEWEST_FIRST} LIMIT ${mostRead}) newest) numbered
    WHERE ${matches(bind)} OR n = ${mostRead} LIMIT ${limit + 1}`;
  const rows = await queryWith<EventRow & { n: string; matches: boolean; more: boolean }>(
    sql,
    (bind) => `SELECT ${EVENT_ROW}, n, matches, more FROM ${withinPage(chosen(bind), "n")}`,
  );
  const page = rows.slice(0, limit);
  const stoppedShort = page.at(-1)?.more || Number(rows.at(-1)?.n) === mostRead;
  const last = stoppedShort ? page.at(-1) : undefined;
  return {
    items: page.filter((row) => row.matches).map(presentEvent),
    next: last ? `${Number(last.occurredAt)}~${last.position}~${last.stream}` : null,
    searched_to: last ? new Date(last.occurredAt).toISOString() : null,
  };
};

function placeOf(cursor: string | undefined): Place | undefined {
  if (cursor === undefined) return undefined;
  const [time, position = "", stream = ""] = cursor.split("~");
  return { occurredAt: new Date(Number(time)), position, stream };
}
