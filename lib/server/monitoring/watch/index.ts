import { alertOnFirstUses } from "@/lib/server/monitoring/alerts/raise-alert";
import { SIGNALS, WINDOW_MS } from "@/lib/server/monitoring/detector/counts";
import { breachedBy, floorOf, thresholdsAt } from "@/lib/server/monitoring/detector/thresholds";
import { baselineOf } from "@/lib/server/monitoring/rollups/baselines";
import { WINDOW_COLUMNS, type WindowCounts } from "@/lib/server/monitoring/rollups/busy-windows";
import { followLog } from "@/lib/server/monitoring/rollups/follow-log";
import { FLEET } from "@/lib/server/monitoring/rollups/roll-up";
import type { Services } from "@/lib/server/services";
import { breakerOf } from "./breaker-of";
import { recover } from "./recover";
import { respondTo } from "./respond";

/** A window that ended longer ago is history: what is uploaded for it now is charted, and trips nothing. */
const LIVE_FOR_MS = 30_000;

/** One round: count what is new, act on what is out of line, and lift what has been quiet. */
export async function watch(services: Services): Promise<void> {
  for (let hasMore = true; hasMore && !services.draining.aborted; ) {
    const progress = await followLog(services);
    if (!progress) break;
    hasMore = progress.hasMore;
    await judgeLiveWindows(services);
    await alertOnFirstUses(services, progress.firstUses);
    services.bus.announce("monitoring");
  }
  await recover(services);
}

async function judgeLiveWindows(services: Services): Promise<void> {
  const since = (windowMs: number) => new Date(Date.now() - LIVE_FOR_MS - windowMs);
  const windows = await services.sql<WindowCounts>(
    `SELECT ${WINDOW_COLUMNS} FROM rollups
     WHERE (grain = 'slice' AND start > $1 OR grain = 'minute' AND start > $2) AND agent <> '${FLEET}' AND NOT generated
     ORDER BY grain DESC, start`,
    [since(WINDOW_MS.slice), since(WINDOW_MS.minute)],
  );
  for (const counts of windows) {
    const { window, start } = counts;
    const settings = await breakerOf(services, counts);
    if (!settings || SIGNALS.every((signal) => counts[signal] <= floorOf(signal, settings, window))) continue;
    const thresholds = thresholdsAt(await baselineOf(services, counts), settings, window, start.getTime());
    const breached = breachedBy(counts, thresholds);
    if (breached.length > 0) await respondTo(services, counts, breached, settings);
  }
}
