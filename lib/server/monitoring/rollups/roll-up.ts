import { COUNTERS, type Counter, SIGNALS } from "@/lib/server/monitoring/detector/counts";
import type { Sql } from "@/lib/server/platform/database";

/** The agent under which a whole environment is counted. */
export const FLEET = "";

export interface Subject {
  environment: string;
  agent: string;
}

/** A stretch of the audit log's feed. */
export interface Stretch {
  from: string;
  until: string;
}

export interface Use extends Subject {
  kind: "tool" | "host";
  name: string;
  at: Date;
}

const DENIED = "type = 'decision' AND outcome = 'deny'";
/** A denial for which the agent is not to blame, or that the breaker itself made. */
const BLAMELESS = "rule IN ('breaker', 'edited', 'expired', 'withdrawn', 'void') OR rule LIKE 'limits.%'";
const counting = (condition: string) => `count(*) FILTER (WHERE ${condition})::float8`;

const FROM_EVENTS: Record<Counter, string> = {
  calls: counting("type = 'decision'"),
  sensitive: counting("type = 'decision' AND sensitive::boolean AND (outcome <> 'deny' OR rule = 'breaker')"),
  denials: counting(`${DENIED} AND (${BLAMELESS}) IS NOT TRUE`),
  rejections: counting("type = 'approval' AND status = 'rejected'"),
  errors: counting("type = 'result' AND status IN ('error', 'timeout')"),
  filter_hits: counting("type = 'filter'"),
  // One absurd figure must not overflow a sum, which would stop the rollups for good.
  tokens: "sum(least(coalesce(tokens::float8, 0), 1e12))",
  asked: counting("type = 'decision' AND outcome = 'approval'"),
  denied: counting(DENIED),
  answered: counting("type = 'approval' AND status IN ('approved', 'rejected')"),
  results: counting("type = 'result'"),
};

const each = (counters: readonly Counter[], text: (counter: Counter) => string) => counters.map(text).join(", ");
export const SUMS = each(COUNTERS, (counter) => `sum(${counter}) AS ${counter}`);
const binned = (span: string, time: string) => `date_bin(${span}, ${time}, 'epoch'::timestamptz)`;
const KEY = "environment, agent, grain, start";

const ROLL_UP = `
  WITH fresh AS MATERIALIZED (
    SELECT environment, agent, ${binned("'10 seconds'", "occurred_at")} AS slice, user_name, tenant, runtime, tool,
           CASE WHEN outcome = 'deny' THEN rule END AS denied_by,
           ${each(COUNTERS, (counter) => `${FROM_EVENTS[counter]} AS ${counter}`)}
    FROM events
    WHERE txn >= $1::bigint AND txn < $2::bigint AND environment IS NOT NULL AND agent IS NOT NULL
      AND type IN ('decision', 'result', 'filter', 'approval', 'note')
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
  ), slices AS (
    SELECT environment, agent, slice, ${SUMS} FROM fresh GROUP BY 1, 2, 3
  ), totals AS (
    INSERT INTO rollups (${KEY}, ${COUNTERS})
    SELECT environment, whose, grain, ${binned("span", "slice")}, ${SUMS}
    FROM slices, unnest(ARRAY[agent, '${FLEET}']) AS whose,
         (VALUES ('slice', interval '10 seconds'), ('minute', '1 minute'), ('hour', '1 hour')) AS grains (grain, span)
    GROUP BY 1, 2, 3, 4
    ON CONFLICT (${KEY}, generated) DO UPDATE SET ${each(COUNTERS, (it) => `${it} = rollups.${it} + excluded.${it}`)}
    RETURNING *
  ), peaks AS (
    INSERT INTO rollups (${KEY}, ${COUNTERS})
    SELECT environment, agent, 'peak_' || grain, ${binned("'1 hour'", "start")}, ${each(COUNTERS, (it) => `max(${it})`)}
    FROM totals WHERE grain <> 'hour' GROUP BY 1, 2, 3, 4
    ON CONFLICT (${KEY}, generated) DO UPDATE SET ${each(COUNTERS, (it) => `${it} = greatest(rollups.${it}, excluded.${it})`)}
  ), callers AS (
    INSERT INTO caller_rollups (environment, agent, start, user_name, tenant, runtime, ${SIGNALS})
    SELECT environment, agent, slice, user_name, tenant, runtime, ${each(SIGNALS, (it) => `sum(${it})`)}
    FROM fresh WHERE slice > now() - interval '2 minutes' GROUP BY 1, 2, 3, 4, 5, 6
  ), top_denials AS (
    INSERT INTO denial_rollups (grain, environment, start, agent, tool, rule, count)
    SELECT grain, environment, ${binned("span", "slice")}, agent,
           left(coalesce(tool, ''), 200), left(coalesce(denied_by, ''), 200), sum(denied)
    FROM fresh, (VALUES ('minute', interval '1 minute'), ('hour', '1 hour')) AS grains (grain, span)
    WHERE denied > 0 GROUP BY 1, 2, 3, 4, 5, 6
    ON CONFLICT (grain, environment, start, agent, tool, rule) DO UPDATE SET count = denial_rollups.count + excluded.count
  )
  SELECT environment, agent, 'tool' AS kind, left(tool, 200) AS name, min(slice) AS at
  FROM fresh WHERE calls > denied AND tool IS NOT NULL GROUP BY 1, 2, 4`;

/** Adds a stretch of the log to the rollups, by when each event happened. Gives the tools that were used in it. */
export function rollUp(sql: Sql, { from, until }: Stretch): Promise<Use[]> {
  return sql<Use>(ROLL_UP, [from, until]);
}
