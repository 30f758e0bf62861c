import type { Dashboard } from "@/lib/contracts/dashboards";
import { readBody } from "@/lib/server/audit/event-store";
import { FLEET, type Subject } from "@/lib/server/monitoring/rollups/roll-up";
import type { Services } from "@/lib/server/services";

export interface View extends Subject {
  grain: "minute" | "hour";
  from: Date;
  to: Date;
}

const MAX_MARKERS = 100;
const IN_VIEW = `environment = $1 AND ($2 = '${FLEET}' OR agent = $2)`;
const valuesOf = ({ environment, agent, from, to }: View) => [environment, agent, from, to];

export async function markers({ db, sql }: Services, view: View): Promise<Dashboard["markers"]> {
  const { environment, agent, from, to } = view;
  const during = { gte: from, lte: to };
  const [actions, alerts, changes] = await Promise.all([
    sql<{ at: Date; body: string }>(
      `SELECT occurred_at AS at, body FROM events
       WHERE type = 'admin' AND ${IN_VIEW} AND occurred_at BETWEEN $3 AND $4 AND received_at >= $3
         AND body LIKE '%"action":"agent.publish"%' ORDER BY occurred_at DESC LIMIT ${MAX_MARKERS}`,
      valuesOf(view),
    ),
    db.alert.findMany({
      where: { environment, agent: agent || undefined, kind: { not: "breaker" }, startedAt: during },
      orderBy: { startedAt: "desc" },
      take: MAX_MARKERS,
    }),
    db.breakerChange.findMany({
      where: {
        at: during,
        AND: [{ OR: [{ environment }, { environment: null }] }, agent ? { OR: [{ agent }, { agent: null }] } : {}],
      },
      orderBy: { at: "desc" },
      take: MAX_MARKERS,
    }),
  ]);
  const publishes = actions.map(({ at, body }) => {
    const event = readBody(body);
    return { at, kind: "publish" as const, text: `Published ${event.agent} v${event.version}` };
  });
  return [
    ...publishes,
    ...alerts.map(({ startedAt, title }) => ({ at: startedAt, kind: "alert" as const, text: title })),
    ...changes.map(({ at, text }) => ({ at, kind: "breaker" as const, text })),
  ]
    .sort((a, b) => a.at.getTime() - b.at.getTime())
    .map((marker) => ({ ...marker, at: marker.at.toISOString() }));
}

export function topDenials({ sql }: Services, view: View) {
  return sql<Dashboard["top_denials"][number]>(
    `SELECT agent, tool, rule, sum(count) AS count FROM denial_rollups
     WHERE grain = $5 AND ${IN_VIEW} AND start >= $3 AND start < $4 GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1, 2, 3 LIMIT 8`,
    [...valuesOf(view), view.grain],
  );
}

/** Every agent that is published, and any other that was active. */
export async function agentTotals({ sql }: Services, view: View) {
  if (view.agent !== FLEET) return [];
  return sql<Dashboard["agents"][number]>(
    `SELECT agent AS name, sum(calls) AS calls, sum(denied) AS denied, sum(errors) AS errors, sum(tokens) AS tokens
     FROM (SELECT agent, calls, denied, errors, tokens FROM rollups
           WHERE environment = $1 AND agent <> $2 AND grain = $5 AND start >= $3 AND start < $4
           UNION ALL SELECT agent, 0, 0, 0, 0 FROM deployments WHERE environment = $1) AS agents
     GROUP BY agent ORDER BY 2 DESC, 1`,
    [...valuesOf(view), view.grain],
  );
}

export async function firstUses({ db }: Services, { environment, agent, from, to }: View) {
  const rows = await db.firstUse.findMany({
    where: { environment, agent: agent || undefined, at: { gte: from, lte: to } },
    omit: { environment: true },
    orderBy: { at: "desc" },
    take: 8,
  });
  return rows.map((row) => ({ ...row, at: row.at.toISOString() }));
}

export async function approvalQueue({ sql }: Services, view: View): Promise<Dashboard["approvals"]> {
  const [row] = await sql<{ pending: number; oldest: Date | null; waits: number[] | null }>(
    `SELECT count(*)::int AS pending, min(created_at) AS oldest,
            (SELECT percentile_cont(ARRAY[0.5, 0.95]) WITHIN GROUP (ORDER BY date_part('epoch', decided_at - created_at) * 1000)
             FROM approvals WHERE ${IN_VIEW} AND decided_at BETWEEN $3 AND $4) AS waits
     FROM approvals WHERE status = 'pending' AND expires_at > now() AND ${IN_VIEW}`,
    valuesOf(view),
  );
  const [median_wait_ms = null, p95_wait_ms = null] = row?.waits ?? [];
  return { pending: row?.pending ?? 0, oldest_at: row?.oldest?.toISOString() ?? null, median_wait_ms, p95_wait_ms };
}
