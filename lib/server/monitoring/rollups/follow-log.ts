import { nextFeedRange } from "@/lib/server/audit/feed";
import { inTransaction } from "@/lib/server/platform/database";
import type { Services } from "@/lib/server/services";
import { hostsUsed, keepFirstUses } from "./first-uses";
import { rollUp, type Use } from "./roll-up";

export interface Progress {
  hasMore: boolean;
  firstUses: Use[];
}

/** Takes the rollups one stretch further along the log. Gives nothing when there was no new event. */
export async function followLog(services: Services): Promise<Progress | undefined> {
  const { sql, pool } = services;
  const [cursor] = await sql<{ txn: string }>("SELECT txn::text FROM rollup_cursor");
  const from = cursor?.txn ?? "0";
  const { until, hasMore } = await nextFeedRange(sql, from);
  const any = await sql("SELECT FROM events WHERE txn >= $1::bigint AND txn < $2::bigint ORDER BY txn LIMIT 1", [
    from,
    until,
  ]);
  if (any.length === 0) return undefined;

  const hosts = await hostsUsed(services, { from, until });
  return inTransaction(pool, async (sql) => {
    // Planning a statement this long for just-in-time compiling costs more than running it.
    // The planner takes a new stretch for a few rows, and would group it by sorting.
    await sql("SET LOCAL jit = off; SET LOCAL enable_sort = off");
    const moved = await sql(
      `INSERT INTO rollup_cursor (id, txn) VALUES (1, $2)
       ON CONFLICT (id) DO UPDATE SET txn = $2 WHERE rollup_cursor.txn = $1 RETURNING id`,
      [from, until],
    );
    if (moved.length === 0) return { hasMore: true, firstUses: [] };
    const tools = await rollUp(sql, { from, until });
    return { hasMore, firstUses: await keepFirstUses(sql, [...tools, ...hosts]) };
  });
}
