import { alternate, percentile, timesOf } from "@/tests/bench/support/measure";
import { scratchFolder, startGatehouse } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";
import { sdkFile } from "@/tests/support/built";
import { shopPolicy } from "@/tests/support/policies";

const CALLS = 20_000;

export default async function run() {
  heading("A guarded SDK call: filter, decide, mask, spool, run, filter, spool");
  const { connect } = await import(sdkFile);
  const server = await startGatehouse();
  await server.publish(shopPolicy("shop", { limits: "off", breaker: "off" }));
  const { key } = await server.runtimeKey(["shop"]);
  let passes = 0;

  async function pass() {
    const gatehouse = await connect({ url: server.url, key, state: scratchFolder() });
    const requestId = `pass-${passes++}`;
    const task = gatehouse.task({ agent: "shop", requestId, user: "bench" });
    const start = performance.now();
    const times = await timesOf(CALLS, async (n) => {
      const order = await task.call("get_order", { order: `A-${n}` }, (args) => ({ id: args.order, status: "sent" }));
      if (order.id !== `A-${n}`) throw new Error(`Call ${n} gave ${JSON.stringify(order)}`);
    });
    const rate = (CALLS * 1000) / (performance.now() - start);
    await gatehouse.close();

    const { items } = await server.admin("GET /api/v1/requests");
    const logged = items.find((request) => request.request_id === requestId)?.allowed;
    if (logged !== CALLS) throw new Error(`The log holds ${logged} of ${CALLS} decisions.`);
    return { rate, p99: percentile(times, 0.99) * 1000 };
  }

  const { calls } = await alternate({ calls: pass });
  report(
    "Calls",
    calls.map(({ rate }) => rate),
    "/s",
    { atLeast: 50_000 },
  );
  report(
    "p99",
    calls.map(({ p99 }) => p99),
    "µs",
    { atMost: 100 },
  );
}
