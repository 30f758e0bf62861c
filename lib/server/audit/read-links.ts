import type { Link } from "@/lib/ledger/chain";
import type { Stretch } from "@/lib/ledger/checkpoint";
import type { Sql } from "@/lib/server/platform/database";
import { withinPage } from "@/lib/server/platform/page";
import { SEARCH_COLUMNS } from "./columns";
import { beyond, type Condition, type Place, queryWith } from "./selection";

const PAGE_EVENTS = 1000;
const PAGE_CHECKPOINTS = 50;

const asIso = (column: string) => `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS ${column}`;

const LINK = `stream, position::float8, seq::float8, ${asIso("occurred_at")}, ${asIso("received_at")}, previous, hash, body`;

const STORED = "stream, position, seq, occurred_at, received_at, previous, hash, body";

/** The events that meet a condition, oldest first, a page at a time. No connection is held between pages. */
export async function* selectedLinks(sql: Sql, condition: Condition): AsyncGenerator<Link[]> {
  const order = "occurred_at, stream, position";
  for (let place: Place | undefined; ; ) {
    const chosen: Condition = (bind) =>
      `SELECT ${STORED} FROM events WHERE ${condition(bind)} AND ${beyond(">", place)(bind)} ORDER BY ${order} LIMIT ${PAGE_EVENTS}`;
    const links = await queryWith<Link & { more: boolean }>(
      sql,
      (bind) => `SELECT ${LINK}, more FROM ${withinPage(chosen(bind), order)}`,
    );
    yield links;
    const last = links.at(-1);
    if (!last || (links.length < PAGE_EVENTS && !last.more)) return;
    place = { ...last, occurredAt: new Date(last.occurred_at) };
  }
}

export async function* storedCheckpoints(sql: Sql, first: number, last: number) {
  for (let from = first; ; ) {
    const rows = await sql<{ number: number; signed: string; sealed_at: Date }>(
      `SELECT * FROM checkpoints WHERE number BETWEEN $1 AND $2 ORDER BY number LIMIT ${PAGE_CHECKPOINTS}`,
      [from, last],
    );
    yield* rows;
    const end = rows[PAGE_CHECKPOINTS - 1];
    if (!end) return;
    from = end.number + 1;
  }
}

export interface StoredLink extends Link {
  columns: string;
  selected: boolean;
}

type Range = Pick<Stretch, "stream" | "first" | "last">;

function asTable(ranges: Range[]): Condition {
  return (bind) =>
    `unnest(${bind(ranges.map(({ stream }) => stream))}::text[], ${bind(ranges.map(({ first }) => first))}::bigint[],
            ${bind(ranges.map(({ last }) => last))}::bigint[]) WITH ORDINALITY AS range (id, first, last, n)`;
}

const IN_RANGE = "stream = range.id AND position BETWEEN range.first AND range.last";

/** Whatever is stored in these stretches, in their order, a page at a time. */
export async function* linksIn(sql: Sql, stretches: Range[], selected: Condition): AsyncGenerator<StoredLink[]> {
  for (let ranges of inPages(stretches)) {
    while (ranges.length > 0) {
      // OFFSET keeps the planner from reading the whole table to join it.
      const chosen: Condition = (bind) => `SELECT n, link.* FROM ${asTable(ranges)(bind)}, LATERAL (
        SELECT ${STORED}, array_to_string(ARRAY[${SEARCH_COLUMNS}], E'\\t', '') AS columns, ${selected(bind)} AS selected
        FROM events WHERE ${IN_RANGE} OFFSET 0) link`;
      const links = await queryWith<StoredLink & { n: number; more: boolean }>(
        sql,
        (bind) => `SELECT ${LINK}, columns, selected, n::int, more FROM ${withinPage(chosen(bind), "n, position")}`,
      );
      yield links;
      const last = links.at(-1);
      if (!last?.more) break;
      ranges = ranges.slice(last.n - 1).map((range, at) => (at === 0 ? { ...range, first: last.position + 1 } : range));
    }
  }
}

export async function stretchesHolding(sql: Sql, stretches: Stretch[], condition: Condition): Promise<Stretch[]> {
  const rows = await queryWith<{ n: number }>(
    sql,
    (bind) => `SELECT n::int FROM ${asTable(stretches)(bind)},
               LATERAL (SELECT FROM events WHERE ${IN_RANGE} AND ${condition(bind)} LIMIT 1) held ORDER BY n`,
  );
  return rows.flatMap(({ n }) => stretches[n - 1] ?? []);
}

function* inPages(stretches: Range[]): Generator<Range[]> {
  let page: Range[] = [];
  let room = PAGE_EVENTS;
  for (const { stream, first, last } of stretches) {
    for (let from = first; from <= last; ) {
      const size = Math.min(room, last - from + 1);
      page.push({ stream, first: from, last: from + size - 1 });
      from += size;
      room -= size;
      if (room > 0) continue;
      yield page;
      page = [];
      room = PAGE_EVENTS;
    }
  }
  if (page.length > 0) yield page;
}
