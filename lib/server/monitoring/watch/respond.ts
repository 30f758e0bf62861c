import type { Caller } from "@/lib/contracts/controls";
import { identifier } from "@/lib/ledger/event";
import type { BreakerSettings } from "@/lib/policy/schema/breaker";
import { alertOnUnusual } from "@/lib/server/monitoring/alerts/raise-alert";
import { headline, holdBreaker, moveBreaker } from "@/lib/server/monitoring/controls/move-breaker";
import { type Counts, SIGNALS, WINDOW_MS } from "@/lib/server/monitoring/detector/counts";
import type { Threshold } from "@/lib/server/monitoring/detector/thresholds";
import { type Activity, type Trip, tripFor } from "@/lib/server/monitoring/detector/trip";
import { describeBreach } from "@/lib/server/monitoring/detector/words";
import type { WindowCounts } from "@/lib/server/monitoring/rollups/busy-windows";
import type { Restriction } from "@/lib/server/platform/generated/client";
import type { Services } from "@/lib/server/services";

const MAX_TIMELINES = 10;

/** Acts on one window that is over some thresholds: at most one trip, and an alert for each lesser signal. */
export async function respondTo(
  services: Services,
  counts: WindowCounts,
  breached: Threshold[],
  settings: BreakerSettings,
): Promise<void> {
  const { db } = services;
  const { environment, agent, start } = counts;
  const tripping = breached.filter(({ level }) => level > 0);
  if (tripping.length === 0) {
    for (const threshold of breached) await alertOnUnusual(services, counts, threshold);
    return;
  }

  const rows = await db.restriction.findMany({ where: { OR: [{ environment }, { environment: null }] } });
  const own = rows.filter(({ scope }) => ((scope as Partial<Caller>).agent ?? agent) === agent);
  const standing = own.map(({ scope, level, changedAt, actor }) => ({
    scope: scope as Partial<Caller>,
    level,
    changedAtMs: changedAt.getTime(),
    isAutomatic: actor === null,
  }));
  const situation = {
    agent,
    windowStartMs: start.getTime(),
    activity: await activityIn(services, counts),
    standing,
    settings,
  };
  for (const threshold of tripping) {
    const trip = tripFor(threshold, situation);
    if (trip) return contain(services, counts, threshold, trip, own);
  }
  // The incident goes on, so the baseline must leave these hours out too.
  const alertIds = own.flatMap(({ alertId }) => alertId ?? []);
  await db.alert.updateMany({ where: { id: { in: alertIds } }, data: { lastSeenAt: new Date() } });
}

async function activityIn({ sql }: Services, { environment, agent, start, window }: WindowCounts): Promise<Activity[]> {
  const rows = await sql<Counts & Record<"user" | "tenant" | "runtime", string | null>>(
    `SELECT user_name AS "user", tenant, runtime, ${SIGNALS.map((signal) => `sum(${signal}) AS ${signal}`)}
     FROM caller_rollups WHERE environment = $1 AND agent = $2 AND start >= $3 AND start < $4 GROUP BY 1, 2, 3`,
    [environment, agent, start, new Date(start.getTime() + WINDOW_MS[window])],
  );
  // No runtime could match a scope that is not an identifier, and no person could lift it.
  const usable = (name: string | null) => identifier.safeParse(name).data;
  return rows.map((row) => ({
    caller: { agent, user: usable(row.user), tenant: usable(row.tenant), runtime: usable(row.runtime) },
    counts: row,
  }));
}

async function contain(
  services: Services,
  counts: WindowCounts,
  threshold: Threshold,
  trip: Trip,
  known: Restriction[],
) {
  const { environment, agent, start, window } = counts;
  const { scope, level, seen, part } = trip;
  const breach = describeBreach(threshold, window, seen);
  const reason = part < seen ? `${breach} ${Math.floor((100 * part) / seen)}% came from this caller.` : breach;
  const requests = await busiestRequests(services, counts, scope);

  await services.change(async (change) => {
    const current = await holdBreaker(change, { environment, scope });
    // A person has just moved it. The next round will judge again.
    if (current && known.find(({ id }) => id === current.id)?.level !== current.level) return;
    const state = { level, title: headline(scope, level), text: reason, status: "open", lastSeenAt: new Date() };
    const alert = current?.alertId
      ? await change.tx.alert.update({ where: { id: current.alertId }, data: { ...state, resolvedBy: null } })
      : await change.tx.alert.create({
          data: { environment, agent, kind: "breaker", about: threshold.signal, startedAt: start, ...state },
        });
    const from = current?.level ?? 0;
    const summary = `${breach} The breaker acted by itself`;
    await moveBreaker(change, { environment, scope, from, level, reason, summary, alertId: alert.id, requests });
  });
}

async function busiestRequests({ sql }: Services, { environment, agent, start }: WindowCounts, scope: Partial<Caller>) {
  const rows = await sql<{ request_id: string }>(
    `SELECT request_id FROM (
       SELECT request_id FROM events
       WHERE agent = $1 AND environment = $2 AND occurred_at >= $3 AND received_at >= $3 AND type = 'decision'
         AND request_id IS NOT NULL AND ($4::text IS NULL OR user_name = $4) AND ($5::text IS NULL OR tenant = $5)
         AND ($6::text IS NULL OR runtime = $6)
       ORDER BY occurred_at DESC LIMIT 2000) AS latest
     GROUP BY request_id ORDER BY count(*) DESC LIMIT ${MAX_TIMELINES}`,
    [agent, environment, start, scope.user, scope.tenant, scope.runtime],
  );
  return rows.map(({ request_id }) => request_id);
}
