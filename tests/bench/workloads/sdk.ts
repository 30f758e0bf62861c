import { openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { alternate, percentile, ratios } from "@/tests/bench/support/measure";
import { scratchFolder, startGatehouse } from "@/tests/bench/support/programs";
import { seeded } from "@/tests/bench/support/random";
import { heading, report } from "@/tests/bench/support/report";
import { sdkFile } from "@/tests/support/built";
import { shopPolicy } from "@/tests/support/policies";

const CALLS = 30_000;

async function timeCalls(orders, call) {
  const microseconds = new Float64Array(orders.length);
  const start = performance.now();
  const cpu = process.cpuUsage();
  for (const [index, order] of orders.entries()) {
    const before = performance.now();
    if ((await call({ order })).id !== order) throw new Error("A call gave the wrong result.");
    microseconds[index] = (performance.now() - before) * 1000;
  }
  const { user, system } = process.cpuUsage(cpu);
  const rate = (orders.length * 1000) / (performance.now() - start);
  return { rate, p99: percentile(microseconds, 0.99), cpu: (user + system) / orders.length };
}

export default async function sdk() {
  heading("A guarded SDK call: copy, filter, judge, mask, spool, run, filter, spool; the server ingests meanwhile");
  const { connect } = await import(sdkFile);
  const server = await startGatehouse();
  await server.publish(shopPolicy("shop", { limits: "off", breaker: "off" }));
  const { key } = await server.runtimeKey(["shop"]);
  const gatehouse = await connect({ url: server.url, key, state: scratchFolder() });
  const random = seeded("orders");
  const orders = Array.from({ length: CALLS }, () => `A${random.below(1e6)}`);
  const lookUp = async ({ order }) => ({ id: order, status: "shipped" });
  const log = openSync(join(scratchFolder(), "bare.jsonl"), "a");

  const { guarded, bare } = await alternate({
    async guarded() {
      const task = gatehouse.task({ agent: "shop", user: "buyer", context: { tenant: "acme" } });
      const figures = await timeCalls(orders, (args) => task.call("get_order", args, lookUp));
      await gatehouse.flush();
      return figures;
    },
    bare: () =>
      timeCalls(orders, async (args) => {
        writeSync(log, `${JSON.stringify(args)}\n`);
        const result = await lookUp(args);
        writeSync(log, `${JSON.stringify(result)}\n`);
        return result;
      }),
  });
  await gatehouse.close();

  const column = (passes, name) => passes.map((figures) => figures[name]);
  report("Gatehouse", column(guarded, "rate"), "calls/s", { atLeast: 50_000 });
  report("Gatehouse, p99", column(guarded, "p99"), "µs", { atMost: 100 });
  report("Gatehouse, processor time a call", column(guarded, "cpu"), "µs");
  report("Two bare writes to a file", column(bare, "rate"), "calls/s");
  report("Gatehouse ÷ two bare writes", ratios(column(guarded, "rate"), column(bare, "rate")), "×");
}
