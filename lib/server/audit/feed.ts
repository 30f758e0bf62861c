import type { EventType, StoredEvent } from "@/lib/ledger/event";
import type { Sql } from "@/lib/server/platform/database";
import { type Handler, requestSignal } from "@/lib/server/platform/http/route";
import { longPoll } from "@/lib/server/platform/long-poll";
import { eventPage } from "./event-page";
import { presentEvent } from "./event-store";

/** Every transaction with a lower `txn` has ended, so the events below it will never gain another. */
export async function settledTxn(sql: Sql): Promise<string> {
  const [row] = await sql<{ txn: string }>(
    "SELECT (pg_snapshot_xmin(pg_current_snapshot())::text::bigint + event_txn_shift())::text AS txn",
  );
  return row?.txn ?? "0";
}

export interface FeedRange {
  /** Read `txn >= from AND txn < until`, and keep `until` as the next `from`. */
  until: string;
  hasMore: boolean;
}

/** The next stretch of the log, of about `size` events, for a follower that works in SQL. Start from "0". */
export async function nextFeedRange(sql: Sql, from: string, size = 50_000): Promise<FeedRange> {
  const settled = await settledTxn(sql);
  // Subqueries hide the figures from the planner, which takes a new backlog for a few rows, and sorts all of it.
  const [far] = await sql<{ until: string }>(
    `SELECT (txn + 1)::text AS until FROM events WHERE txn >= (SELECT $1::text::bigint)
     ORDER BY txn OFFSET (SELECT $2::int) LIMIT 1`,
    [from, size],
  );
  if (far && BigInt(far.until) <= BigInt(settled)) return { until: far.until, hasMore: true };
  return { until: BigInt(settled) > BigInt(from) ? settled : from, hasMore: false };
}

export interface FeedQuery {
  /** The `next` of the page before, or "now". The start of the log when absent. */
  after?: string;
  limit?: number;
  types?: EventType[];
}

export interface FeedPage {
  items: StoredEvent[];
  next: string;
}

/** Gives each event exactly once, however late its transaction commits. */
export async function readFeed(sql: Sql, { after = "0", limit = 1000, types }: FeedQuery = {}): Promise<FeedPage> {
  const settled = await settledTxn(sql);
  if (after === "now") return { items: [], next: settled };
  const [txn = "0", position = "0", stream = ""] = after.split("~");
  const { rows, isFull } = await eventPage(sql, {
    from: `events WHERE txn >= $1::text::bigint AND txn < $4::text::bigint
      AND (txn, stream, position) > ($1::text::bigint, $2, $3::text::bigint) AND ($5::text[] IS NULL OR type = ANY($5::text[]))`,
    values: [txn, stream, position, settled, types ?? null],
    order: "txn, stream, position",
    limit,
  });
  const last = isFull ? rows.at(-1) : undefined;
  const caughtUp = BigInt(settled) > BigInt(txn) ? settled : after;
  return { items: rows.map(presentEvent), next: last ? `${last.txn}~${last.position}~${last.stream}` : caughtUp };
}

/** A commit that an older transaction held back brings no news of its own when that one ends. */
const LOOK_AGAIN_SECONDS = 1;

export const followFeed: Handler<"GET /api/v1/audit/feed"> = async (services, { query, http }) => {
  const signal = requestSignal(services, http);
  const deadline = Date.now() + query.wait * 1000;
  for (;;) {
    const page = await longPoll(services.bus, {
      topics: ["events"],
      seconds: Math.max(0, Math.min(LOOK_AGAIN_SECONDS, (deadline - Date.now()) / 1000)),
      signal,
      read: () => services.authenticate(http.incoming).then(() => readFeed(services.sql, query)),
      isFinal: ({ items }) => items.length > 0 || query.after === "now",
    });
    if (page.items.length > 0 || query.after === "now" || signal.aborted || Date.now() >= deadline) return page;
  }
};
