import { DAY_MS } from "@/lib/ledger/months";
import { COUNTERS, type Counts, countsOf, HOUR_MS } from "@/lib/server/monitoring/detector/counts";
import { BASELINES } from "@/lib/server/monitoring/rollups/baselines";
import { FLEET } from "@/lib/server/monitoring/rollups/roll-up";
import { lock, sqlIn } from "@/lib/server/platform/database";
import type { Services } from "@/lib/server/services";

export interface Habit {
  agent: string;
  /** Calls a minute at that time. */
  pace(time: Date): number;
}

const DAYS = 30;
const BY_THE_MINUTE_MS = 26 * HOUR_MS;

export const steady = () => 6;
export const nightly = (time: Date) => (time.getHours() === 2 ? 25 : 0);

export function officeHours(time: Date): number {
  const daylight = Math.max(0, Math.sin(((time.getHours() - 6) / 14) * Math.PI));
  return 1.5 + daylight * (time.getDay() % 6 === 0 ? 5 : 22);
}

const SHARES: Counts = {
  calls: 1,
  results: 0.95,
  sensitive: 0.12,
  denials: 0.03,
  denied: 0.03,
  asked: 0.04,
  answered: 0.04,
  rejections: 0.004,
  errors: 0.01,
  filter_hits: 0.02,
  tokens: 850,
};

/** Rounds up or down by chance, so that rare things happen now and then. */
const about = (mean: number) => Math.floor(mean * (0.8 + 0.4 * Math.random()) + Math.random());

function activity(calls: number): Counts {
  const counts = countsOf((counter) => about(calls * SHARES[counter]));
  counts.rejections = Math.min(counts.rejections, counts.answered);
  counts.denied = counts.denials = Math.min(counts.denials, counts.calls);
  return counts;
}

const sum = (all: Counts[]) => countsOf((counter) => all.reduce((total, counts) => total + counts[counter], 0));

/** Gives the samples a month of made-up counts, once. They are marked as generated, and the audit log gets none. */
export function generateHistory(services: Services, environment: string, habits: Habit[]): Promise<void> {
  return services.change(async ({ tx, announce }) => {
    await lock(tx, "sample history");
    if (await tx.rollup.findFirst({ where: { environment, agent: FLEET, grain: "hour", generated: true } })) return;

    const now = Date.now();
    const rows: object[] = [];
    const add = (grain: string, startMs: number, each: Counts[]) => {
      const agents = [...habits.map(({ agent }) => agent), FLEET];
      for (const [index, counts] of [...each, sum(each)].entries()) {
        if (counts.calls > 0) rows.push({ grain, agent: agents[index], start: new Date(startMs), ...counts });
      }
    };
    for (let hour = now - (now % HOUR_MS) - DAYS * DAY_MS; hour < now; hour += HOUR_MS) {
      const paces = habits.map(({ pace }) => pace(new Date(hour)) * (0.85 + 0.3 * Math.random()));
      const minutes = Math.min(60, Math.floor((now - hour) / 60_000));
      const over = (length: number) => paces.map((pace) => activity(pace * length));
      add("hour", hour, over(minutes));
      const busiest = (length: number) => paces.map((pace) => countsOf((it) => Math.ceil(pace * length * SHARES[it])));
      add("peak_minute", hour, busiest(1.6));
      add("peak_slice", hour, busiest(0.5));
      if (hour < now - BY_THE_MINUTE_MS) continue;
      for (let minute = 0; minute < minutes; minute++) add("minute", hour + minute * 60_000, over(1));
    }
    await sqlIn(tx)(
      `INSERT INTO rollups (environment, generated, grain, agent, start, ${COUNTERS})
       SELECT $1, true, grain, agent, start, ${COUNTERS} FROM json_populate_recordset(NULL::rollups, $2::text::json)`,
      [environment, JSON.stringify(rows)],
    );
    announce("monitoring", BASELINES);
  });
}
