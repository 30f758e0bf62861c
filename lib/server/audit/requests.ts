import type { RequestSummary } from "@/lib/contracts/audit";
import { inCausalOrder } from "@/lib/ledger/causal-order";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import { presentEvent } from "./event-store";

export const readRequest: Handler<"GET /api/v1/requests/{request_id}"> = async ({ db }, { params }) => {
  const rows = await db.event.findMany({ where: { requestId: params.request_id } });
  if (rows.length === 0) throw new Problem("not_found", `No event has the request_id ${params.request_id}.`);
  return { events: inCausalOrder(rows.map(presentEvent)) };
};

const RECENT_EVENTS = 5_000;
const INPUT_PREVIEW_LENGTH = 200;

export const listRequests: Handler<"GET /api/v1/requests"> = async ({ sql }, { query }) => {
  const rows = await sql<Omit<RequestSummary, "last_event_at"> & { last_event_at: Date }>(
    `WITH recent AS (
       SELECT request_id, max(occurred_at) AS last_event_at
       FROM (SELECT request_id, occurred_at FROM events
             WHERE request_id IS NOT NULL AND ($1::text IS NULL OR agent = $1)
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
      input: row.input && (JSON.parse(row.input).text?.slice(0, INPUT_PREVIEW_LENGTH) ?? null),
      last_event_at: row.last_event_at.toISOString(),
    })),
  );
};
