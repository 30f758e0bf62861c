import type { RequestSummary } from "@/lib/contracts/audit";
import { inCausalOrder } from "@/lib/ledger/causal-order";
import type { Sql } from "@/lib/server/platform/database";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import { eventPage } from "./event-page";
import { presentEvent, readBody } from "./event-store";
import { settledTxn } from "./feed";

/** Spans that name no request are kept under their trace's id. */
export async function tracesOfRequest(sql: Sql, requestId: string): Promise<string[]> {
  const traces = await sql<{ trace_id: string }>(
    `SELECT DISTINCT trace_id FROM (SELECT trace_id FROM events WHERE request_id = $1 OFFSET 0) request
     WHERE trace_id IS NOT NULL LIMIT 100`,
    [requestId],
  );
  const asTrace = /^[\da-f-]{32,36}$/i.test(requestId) ? [requestId.replaceAll("-", "").toLowerCase()] : [];
  return [...traces.map(({ trace_id }) => trace_id), ...asTrace];
}

export function inRequest(id: string, traceIds: string): string {
  return `(request_id = ${id} OR (type = 'span' AND (request_id = ANY(${traceIds}::text[]) OR trace_id = ${id})))`;
}

const MAX_EVENTS = 50_000;
const MAX_BYTES = 32_000_000;
const MAX_SUB_REQUESTS = 200;

export const readRequest: Handler<"GET /api/v1/requests/{request_id}"> = async ({ sql }, { params, query }) => {
  const id = params.request_id;
  const [next, traceIds] = await Promise.all([settledTxn(sql), tracesOfRequest(sql, id)]);
  // A trace that has only now been tied to the request brings its earlier spans along.
  const [{ rows, isFull }, subRequests] = await Promise.all([
    eventPage(sql, {
      from: `(SELECT * FROM events WHERE ${inRequest("$1", "$2")} AND (txn >= $3 OR request_id <> $1) OFFSET 0) request`,
      values: [id, traceIds, query.after ?? 0],
      order: "txn, position",
      limit: MAX_EVENTS + 1,
      bytes: MAX_BYTES,
    }),
    sql<{ request_id: string; agent: string | null }>(
      `SELECT request_id, min(agent) AS agent FROM events WHERE parent_request_id = $1 AND request_id <> $1
       GROUP BY request_id ORDER BY min(occurred_at) LIMIT ${MAX_SUB_REQUESTS}`,
      [id],
    ),
  ]);
  if (rows.length === 0 && !query.after) throw new Problem("not_found", `No event has the request_id ${id}.`);
  const events = inCausalOrder(rows.slice(0, MAX_EVENTS).map(presentEvent));
  return { events, sub_requests: subRequests, has_more: isFull, next };
};

const RECENT_EVENTS = 5_000;
const INPUT_PREVIEW_LENGTH = 200;

export const listRequests: Handler<"GET /api/v1/requests"> = async ({ sql }, { query }) => {
  const rows = await sql<Omit<RequestSummary, "last_event_at"> & { last_event_at: Date }>(
    `WITH recent AS (
       SELECT request_id, max(occurred_at) AS last_event_at
       FROM (SELECT request_id, occurred_at FROM events
             WHERE request_id IS NOT NULL AND type <> 'span' AND ($1::text IS NULL OR agent = $1)
             ORDER BY occurred_at DESC LIMIT ${RECENT_EVENTS}) latest
       GROUP BY request_id ORDER BY last_event_at DESC LIMIT $2)
     SELECT recent.*, summary.* FROM recent, LATERAL (
       SELECT min(agent) AS agent, min(environment) AS environment, min(user_name) AS "user",
              min(body) FILTER (WHERE type = 'input') AS input,
              count(*) FILTER (WHERE type = 'decision' AND outcome = 'allow')::int AS allowed,
              count(*) FILTER (WHERE type = 'decision' AND outcome = 'approval')::int AS asked,
              count(*) FILTER (WHERE type = 'decision' AND outcome = 'deny')::int AS denied,
              bool_or(type = 'output') AS finished
       FROM events WHERE events.request_id = recent.request_id) summary
     ORDER BY last_event_at DESC`,
    [query.agent, query.limit],
  );
  return wholeList(
    rows.map((row) => ({
      ...row,
      input: row.input && (readBody(row.input).text?.slice(0, INPUT_PREVIEW_LENGTH) ?? null),
      last_event_at: row.last_event_at.toISOString(),
    })),
  );
};
