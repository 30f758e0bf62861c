import { setTimeout as sleep } from "node:timers/promises";
import { AGENTS } from "@/tests/bench/audit/events";
import { poolOf, seedLog } from "@/tests/bench/audit/store";
import { millisecondsOf, percentile, timesOf } from "@/tests/bench/support/measure";
import { startGatehouse } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";
import { shopPolicy } from "@/tests/support/policies";

const EVENTS = Number(process.env.BENCH_EVENTS ?? 5_000_000);

export default async function run() {
  heading(`The 30-day dashboard, with ${EVENTS.toLocaleString("en")} events in the log`);
  const server = await startGatehouse();
  const pool = poolOf(server);
  for (const agent of AGENTS) await server.publish(shopPolicy(agent, { breaker: "off" }));
  await seedLog(pool, EVENTS);

  const behind = "SELECT FROM events WHERE txn >= coalesce((SELECT txn FROM rollup_cursor), 0) LIMIT 1";
  const catchUp = async () => {
    while ((await pool.query(behind)).rowCount > 0) await sleep(200);
  };
  await catchUp();
  await pool.query("TRUNCATE rollup_cursor, rollups, denial_rollups, caller_rollups, first_uses");
  report("rolling the whole log up again", (EVENTS * 1000) / (await millisecondsOf(catchUp)), "events/s");

  const read = (agent) => server.admin("GET /api/v1/monitoring", { query: { range: "30d", agent } });
  const firstLoads = await timesOf(AGENTS.length, (index) => read(AGENTS[index]));
  report("an agent's, learning its baseline first, p95", percentile(firstLoads, 0.95), "ms", { atMost: 200 });
  report("the fleet's, p95", percentile(await timesOf(40, () => read()), 0.95), "ms", { atMost: 200 });
  report("calls on the fleet's chart", (await read()).metrics.calls.total);
}
