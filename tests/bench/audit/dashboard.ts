import { setTimeout as sleep } from "node:timers/promises";
import { millisecondsOf, percentile, timesOf } from "@/tests/bench/support/measure";
import { report } from "@/tests/bench/support/report";
import { AGENTS } from "./events";

export async function rolledUp(pool) {
  const behind = "SELECT FROM events WHERE txn >= coalesce((SELECT txn FROM rollup_cursor), 0) LIMIT 1";
  while ((await pool.query(behind)).rowCount > 0) await sleep(200);
}

export async function measureDashboard({ admin }, pool, events) {
  await pool.query("TRUNCATE rollup_cursor, rollups, denial_rollups, caller_rollups, first_uses");
  report("rolling the whole log up again", (events * 1000) / (await millisecondsOf(() => rolledUp(pool))), "events/s");

  const read = (agent) => admin("GET /api/v1/monitoring", { query: { range: "30d", agent } });
  const firstLoads = await timesOf(AGENTS.length, (index) => read(AGENTS[index]));
  report("an agent's 30-day dashboard, the first time, p95", percentile(firstLoads, 0.95), "ms", { atMost: 200 });
  report("the fleet's 30-day dashboard, p95", percentile(await timesOf(40, () => read()), 0.95), "ms", { atMost: 200 });
  report("calls on the fleet's chart", (await read()).metrics.calls.total);
}
