import type { Services } from "@/lib/server/services";
import { FLEET } from "./roll-up";

/** To the minute, over all environments. Events that the rollups have yet to reach are counted from the log. */
export async function decisionsSince({ sql }: Services, since: Date) {
  const [counts] = await sql<{ allowed: number; asked: number; denied: number }>(
    `SELECT coalesce(sum(calls - asked - denied), 0) AS allowed, coalesce(sum(asked), 0) AS asked,
            coalesce(sum(denied), 0) AS denied
     FROM (SELECT calls, asked, denied FROM rollups
           WHERE environment = ANY(ARRAY(SELECT name FROM environments)) AND agent = '${FLEET}'
             AND grain = 'minute' AND start >= $1 AND NOT generated
           UNION ALL
           SELECT 1, (outcome = 'approval')::int, (outcome = 'deny')::int
           FROM (SELECT type, outcome, occurred_at FROM events
                 WHERE txn >= coalesce((SELECT txn FROM rollup_cursor), 0) ORDER BY txn LIMIT 100000) AS latest
           WHERE type = 'decision' AND occurred_at >= $1) AS decisions`,
    [since],
  );
  return counts ?? { allowed: 0, asked: 0, denied: 0 };
}
