import type { BreakerSettings } from "@/lib/policy/schema/breaker";
import { COUNTERS, type Counts, SIGNALS, WINDOWS, type Window } from "@/lib/server/monitoring/detector/counts";
import { floorOf } from "@/lib/server/monitoring/detector/thresholds";
import type { Sql } from "@/lib/server/platform/database";
import type { Subject } from "./roll-up";

export interface WindowCounts extends Counts, Subject {
  window: Window;
  start: Date;
}

export const WINDOW_COLUMNS = `environment, agent, grain AS "window", start, ${COUNTERS}`;

/** An agent's windows that are over the floor of some threshold, the oldest first. */
export function busyWindows(sql: Sql, { environment, agent }: Subject, settings: BreakerSettings, since: Date) {
  const floors = WINDOWS.flatMap((window) => SIGNALS.map((signal) => ({ window, signal })));
  const overFloor = floors.map(({ window, signal }, index) => `grain = '${window}' AND ${signal} > $${index + 5}`);
  return sql<WindowCounts>(
    `SELECT ${WINDOW_COLUMNS} FROM rollups
     WHERE environment = $1 AND agent = $2 AND grain = ANY($3::text[]) AND start >= $4 AND (${overFloor.join(" OR ")})
     ORDER BY start, grain DESC`,
    [environment, agent, WINDOWS, since, ...floors.map(({ window, signal }) => floorOf(signal, settings, window))],
  );
}
