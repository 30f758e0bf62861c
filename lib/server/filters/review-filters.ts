import { type FilterHit, type FilterSummary, hitDetail } from "@/lib/contracts/filters";
import { activeFilters, type FilterSettings } from "@/lib/filters";
import { FIXED_CHECKS } from "@/lib/filters/names";
import { DAY_MS } from "@/lib/ledger/months";
import { eventPage } from "@/lib/server/audit/event-page";
import { presentEvent } from "@/lib/server/audit/event-store";
import { found } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";

const WINDOW_MS = 7 * DAY_MS;
const COUNTED_HITS = 5000;
const LISTED_HITS = 200;

const weekAgo = () => new Date(Date.now() - WINDOW_MS);
const after = (time: Date) => ({ occurredAt: { gte: time }, receivedAt: { gte: time } });

export const listFilteredAgents: Handler<"GET /api/v1/filters"> = async ({ sql }) =>
  wholeList(
    await sql<{ environment: string; agent: string; hits: number }>(
      `SELECT environment, agent, coalesce(hits, 0)::int AS hits FROM deployments LEFT JOIN (
         SELECT environment, agent, count(*) AS hits FROM events
         WHERE type = 'filter' AND occurred_at >= $1 AND received_at >= $1 GROUP BY 1, 2
       ) counted USING (environment, agent) ORDER BY hits DESC, agent, environment`,
      [weekAgo()],
    ),
  );

export const reviewFilters: Handler<"GET /api/v1/filters/{environment}/{agent}"> = async (
  { db, sql, policies },
  { params, query },
) => {
  const live = found(
    (await policies.in(params.environment)).agents.get(params.agent),
    `${params.agent} in ${params.environment}`,
  );
  const { rows, isFull } = await eventPage(sql, {
    from: "events WHERE type = 'filter' AND environment = $1 AND agent = $2 AND occurred_at >= $3 AND received_at >= $3",
    values: [params.environment, params.agent, weekAgo()],
    order: "occurred_at DESC",
    limit: COUNTED_HITS,
  });
  const oldest = isFull ? rows.at(-1) : undefined;
  const since = oldest ? new Date(oldest.occurredAt) : weekAgo();
  const events = rows.map(presentEvent);
  const [calls, marks] = await Promise.all([
    db.event.count({ where: { ...params, type: "decision", outcome: { not: "approval" }, ...after(since) } }),
    db.falseAlarm.findMany({ where: { eventId: { in: events.map(({ id }) => id) } } }),
  ]);

  const marked = new Set(marks.map(({ eventId }) => eventId));
  const hits = events.flatMap(({ id, detail, request_id = null, tool = null, occurred_at }): FilterHit[] => {
    const { data } = hitDetail.safeParse(detail);
    return data ? [{ ...data, id, request_id, tool, occurred_at, false_alarm: marked.has(id) }] : [];
  });
  const isAsked = ({ direction, filter }: FilterHit) =>
    direction === (query.direction ?? direction) && filter === (query.filter ?? filter);
  return {
    since: since.toISOString(),
    calls,
    filters: summarise(live.policy.document.filters, hits),
    hits: hits.filter(isAsked).slice(0, LISTED_HITS),
  };
};

/** Every filter that runs now, and any other that has hits. */
function summarise(settings: FilterSettings | undefined, hits: FilterHit[]): FilterSummary[] {
  const summaries = new Map<string, FilterSummary>();
  for (const direction of ["out", "in"] as const) {
    for (const [filter, rule] of activeFilters(direction, settings?.[direction])) {
      summaries.set(`${direction} ${filter}`, { direction, filter, ...rule, hits: 0, false_alarms: 0 });
    }
  }
  for (const { direction, filter, action, false_alarm } of hits) {
    const mode = FIXED_CHECKS.includes(filter) ? "enforce" : "off";
    const summary = summaries.get(`${direction} ${filter}`) ?? {
      direction,
      filter,
      action,
      mode,
      hits: 0,
      false_alarms: 0,
    };
    summary.hits++;
    if (false_alarm) summary.false_alarms++;
    summaries.set(`${direction} ${filter}`, summary);
  }
  return [...summaries.values()];
}
