import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@/lib/runtime";
import { timesOf } from "@/tests/bench/support/measure";
import { afterwards, scratchFolder, startGatehouse } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";
import { evaluate } from "@/tests/server/monitoring/evaluation";
import { shopPolicy } from "@/tests/support/policies";

/** The detector was tuned on seeds below 60,000. */
const UNSEEN = 900_000;

/** What the simulation leaves out: the push, the server's next look, and the change on its way back. */
async function measureDelay() {
  heading("From the call that passes a threshold until a real SDK connection is refused");
  const { url, publish, runtimeKey } = await startGatehouse();
  const agents = Array.from({ length: 20 }, (_, index) => `shop-${index}`);
  for (const agent of agents) await publish(shopPolicy(agent, { breaker: { sensitive_per_minute: 1 } }));
  const gatehouse = await connect({ url, key: (await runtimeKey(agents)).key, state: scratchFolder() });
  afterwards(() => gatehouse.close());
  const times = await timesOf(agents.length, async (index) => {
    const task = gatehouse.task({ agent: agents[index] });
    while (await task.call("refund", { amount: 1 }, () => true).catch(() => false)) await sleep(10);
  });
  report("the slowest of 20", Math.max(...times), "ms", { atMost: 2000 });
}

export default async function run() {
  await measureDelay();
  for (const [rates, agentsOfEachKind] of [
    [[30, 600], 50],
    [[5, 30], 10],
  ]) {
    const results = evaluate({ seed: UNSEEN + rates[0] * 10_000, agentsOfEachKind, days: 35, rates });
    const total = (count) => results.reduce((sum, result) => sum + count(result), 0);
    const weeks = total((result) => result.weeks);
    heading(`The detector, on ${weeks} weeks of made-up agents that work at ${rates.join(" to ")} calls a minute`);
    report("false trips in 100 agent-weeks", (100 * total(({ falseTrips }) => falseTrips)) / weeks, "", { atMost: 1 });
    const incidents = Object.keys(results[0].contained);
    const injected = total((result) => result.injected) * incidents.length;
    const contained = total((result) => incidents.reduce((sum, name) => sum + result.contained[name], 0));
    report(`contained within 15 s, of ${injected} incidents`, (100 * contained) / injected, "%", { atLeast: 95 });
    for (const result of results) {
      report(`  ${result.kind}: false trips`, result.falseTrips);
      for (const name of incidents)
        report(`  ${result.kind}: ${name}`, (100 * result.contained[name]) / result.injected, "%");
    }
  }
}
