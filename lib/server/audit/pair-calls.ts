import { SERVER_STREAM_PREFIX } from "@/lib/ledger/calls";
import { inTransaction } from "@/lib/server/platform/database";
import type { Services } from "@/lib/server/services";
import { nextFeedRange } from "./feed";

/** A decision that came with no id can only be matched by its tool, and so can a result. */
const sameCall = (one: string, other: string) =>
  `${one}.request_id = ${other}.request_id AND (${one}.call_id = ${other}.call_id
     OR ((${one}.call_id IS NULL OR ${other}.call_id IS NULL) AND ${one}.tool = ${other}.tool))`;

/** Whether `event` is what `call` lacks. A call that was allowed and then denied after all owes no result. */
const supplies = (event: string, call: string) =>
  `CASE ${call}.lacks WHEN 'decision' THEN ${event}.type = 'decision' AND ${event}.outcome = 'allow'
     ELSE ${event}.type = 'result' OR (${event}.outcome = 'deny' AND ${event}.call_id = ${call}.call_id) END`;

const ADD_UNPAIRED = `
  WITH fresh AS (
    SELECT stream, position, type, request_id, call_id, agent, tool, occurred_at,
           min(type) OVER one_call = max(type) OVER one_call OR call_id IS NULL AS is_alone
    FROM events
    WHERE txn >= $1 AND txn < $2 AND request_id IS NOT NULL
      AND (type = 'result' OR (type = 'decision' AND outcome = 'allow' AND call_id IS NOT NULL))
    WINDOW one_call AS (PARTITION BY request_id, call_id)),
  alone AS (SELECT *, CASE type WHEN 'result' THEN 'decision' ELSE 'result' END AS lacks FROM fresh WHERE is_alone),
  -- A client that only ever asks for decisions reports no results, and owes none.
  reported AS MATERIALIZED (
    SELECT request_id FROM (SELECT DISTINCT request_id FROM alone) request,
    LATERAL (SELECT FROM events WHERE request_id = request.request_id AND stream NOT LIKE '${SERVER_STREAM_PREFIX}%' LIMIT 1) pushed)
  INSERT INTO unpaired_calls (stream, position, lacks, request_id, call_id, agent, tool, occurred_at)
  SELECT DISTINCT ON (request_id, lacks, coalesce(call_id, stream || position))
         stream, position, lacks, request_id, call_id, agent, tool, occurred_at
  FROM alone JOIN reported USING (request_id)
  WHERE NOT EXISTS (SELECT FROM events other
                    WHERE other.request_id = alone.request_id AND other.call_id = alone.call_id AND ${supplies("other", "alone")} OFFSET 0)
    AND NOT EXISTS (SELECT FROM events other
                    WHERE other.request_id = alone.request_id AND other.call_id IS NULL AND other.tool = alone.tool AND ${supplies("other", "alone")} OFFSET 0)
    AND NOT (call_id IS NULL AND EXISTS (SELECT FROM events other WHERE ${sameCall("other", "alone")} AND ${supplies("other", "alone")} OFFSET 0))
  ON CONFLICT DO NOTHING`;

const REMOVE_PAIRED = `
  DELETE FROM unpaired_calls call USING events arrived
  WHERE arrived.txn >= $1 AND arrived.txn < $2 AND ${sameCall("arrived", "call")} AND ${supplies("arrived", "call")}`;

/** Follows the log, so that `unpaired_calls` holds what lacks its other half and nobody has to search for it. */
export async function pairCalls({ pool, draining }: Services, forMs = Number.POSITIVE_INFINITY): Promise<void> {
  const deadline = Date.now() + forMs;
  for (let hasMore = true; hasMore && !draining.aborted && Date.now() < deadline; ) {
    hasMore = await inTransaction(pool, async (sql) => {
      // Locking the row would make this a writing transaction, which holds the feed back.
      await sql("SELECT pg_advisory_xact_lock(hashtextextended('pair calls', 0)), set_config('jit', 'off', true)");
      const [{ from } = { from: "0" }] = await sql<{ from: string }>('SELECT paired_until AS "from" FROM event_clock');
      const { until, hasMore } = await nextFeedRange(sql, from, 20_000);
      const news = await sql("SELECT FROM events WHERE txn >= $1 AND txn < $2 LIMIT 1", [from, until]);
      if (news.length === 0) return false;
      await sql(REMOVE_PAIRED, [from, until]);
      await sql(ADD_UNPAIRED, [from, until]);
      await sql("UPDATE event_clock SET paired_until = $1", [until]);
      return hasMore;
    });
  }
}
