import { DAY_MS } from "@/lib/ledger/months";
import { Baseline, HISTORY_DAYS, type Hour } from "@/lib/server/monitoring/detector/baseline";
import { type Counts, HOUR_MS } from "@/lib/server/monitoring/detector/counts";
import { perServer } from "@/lib/server/platform/per-server";
import type { Services } from "@/lib/server/services";
import { SUMS, type Subject } from "./roll-up";

/** The subject on the `monitoring` topic that has every replica learn its baselines again. */
export const BASELINES = "baselines";

const MAX_KEPT = 300;
const PARTS = { hour: "total", peak_slice: "slice", peak_minute: "minute" } as const;

const keptOn = perServer(({ bus }) => {
  const kept = new Map<string, { hour: number; baseline: Baseline }>();
  bus.subscribe(["monitoring"], (subject) => subject === BASELINES && kept.clear());
  return kept;
});

/** Learnt again each hour. */
export async function baselineOf(services: Services, subject: Subject): Promise<Baseline> {
  const kept = keptOn(services);
  const key = `${subject.environment} ${subject.agent}`;
  const hour = Math.floor(Date.now() / HOUR_MS);
  const known = kept.get(key);
  if (known?.hour === hour) return known.baseline;

  const baseline = await learn(services, subject);
  for (const [other, { hour: learnt }] of kept) if (learnt < hour || kept.size >= MAX_KEPT) kept.delete(other);
  // An agent with no history yet costs little to read again, and its history may be on its way.
  if (!baseline.isLearning) kept.set(key, { hour, baseline });
  return baseline;
}

async function learn({ sql, db }: Services, { environment, agent }: Subject): Promise<Baseline> {
  const now = Date.now();
  const since = new Date(now - (HISTORY_DAYS + 1) * DAY_MS);
  const [rows, incidents] = await Promise.all([
    sql<Counts & { grain: keyof typeof PARTS; ms: number }>(
      `SELECT grain, date_part('epoch', start) * 1000 AS ms, ${SUMS} FROM rollups
       WHERE environment = $1 AND agent = $2 AND grain = ANY($3::text[]) AND start >= $4 GROUP BY grain, start`,
      [environment, agent, Object.keys(PARTS), since],
    ),
    db.alert.findMany({
      where: { environment, agent: agent || undefined, kind: "breaker", expected: false, lastSeenAt: { gt: since } },
      select: { startedAt: true, lastSeenAt: true },
    }),
  ]);
  const hours = new Map<number, Hour>();
  for (const row of rows) {
    const hour = hours.get(row.ms) ?? { startMs: row.ms, total: {} };
    hour[PARTS[row.grain]] = row;
    hours.set(row.ms, hour);
  }
  const periods = incidents.map((it) => ({ fromMs: it.startedAt.getTime(), toMs: it.lastSeenAt.getTime() }));
  return new Baseline([...hours.values()], periods, now);
}
