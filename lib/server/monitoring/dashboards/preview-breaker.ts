import type { BreakerPreview } from "@/lib/contracts/dashboards";
import { DAY_MS } from "@/lib/ledger/months";
import { WINDOW_MS } from "@/lib/server/monitoring/detector/counts";
import { breachedBy, thresholdsAt } from "@/lib/server/monitoring/detector/thresholds";
import { describeBreach } from "@/lib/server/monitoring/detector/words";
import { baselineOf } from "@/lib/server/monitoring/rollups/baselines";
import { busyWindows } from "@/lib/server/monitoring/rollups/busy-windows";
import type { Handler } from "@/lib/server/platform/http/route";

const DAYS = 7;
const SAME_EPISODE_MS = 300_000;
const MAX_EPISODES = 50;

/** Holds the agent's own windows to these thresholds, under today's baseline. */
export const previewBreaker: Handler<"POST /api/v1/monitoring/preview"> = async (services, { body }) => {
  const baseline = await baselineOf(services, body);
  const episodes: BreakerPreview["episodes"] = [];
  for (const counts of await busyWindows(services.sql, body, body.breaker, new Date(Date.now() - DAYS * DAY_MS))) {
    const { window, start } = counts;
    const [gravest] = breachedBy(counts, thresholdsAt(baseline, body.breaker, window, start.getTime()));
    if (!gravest) continue;
    const to = new Date(start.getTime() + WINDOW_MS[window]).toISOString();
    const found = { level: gravest.level, text: describeBreach(gravest, window, counts[gravest.signal]) };
    const last = episodes.at(-1);
    if (last && start.getTime() - Date.parse(last.to) < SAME_EPISODE_MS) {
      Object.assign(last, to > last.to && { to }, found.level > last.level && found);
    } else {
      episodes.push({ from: start.toISOString(), to, ...found });
    }
  }
  return {
    days: DAYS,
    thresholds: thresholdsAt(baseline, body.breaker, "minute", Date.now()).map(({ signal, limit, level }) => ({
      signal,
      per_minute: limit,
      trips: level > 0,
    })),
    total: episodes.length,
    episodes: episodes.slice(-MAX_EPISODES).reverse(),
  };
};
