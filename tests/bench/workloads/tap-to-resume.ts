import { setTimeout as sleep } from "node:timers/promises";
import { alternate, percentile } from "@/tests/bench/support/measure";
import { afterwards, scratchFolder, startGatehouse } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";
import { sdkFile } from "@/tests/support/built";
import { shopPolicy } from "@/tests/support/policies";

const TAPS = 40;

export default async function run() {
  heading("From the approver's request to the waiting agent's tool starting");
  const { connect } = await import(sdkFile);
  const server = await startGatehouse();
  await server.publish(shopPolicy("shop", { limits: "off", breaker: "off" }));
  const { client: approver } = await server.person(["approver"]);
  const gatehouse = await connect({
    url: server.url,
    key: (await server.runtimeKey(["shop"])).key,
    state: scratchFolder(),
  });
  afterwards(() => gatehouse.close());

  async function tap() {
    const resumed = gatehouse.task({ agent: "shop" }).call("refund", { amount: 200 }, () => performance.now());
    let request;
    while (!request) {
      await sleep(25);
      [request] = (await approver("GET /api/v1/approvals", { query: { status: "pending" } })).items;
    }
    const tapped = performance.now();
    await approver("POST /api/v1/approvals/{id}/decision", {
      params: { id: request.id },
      body: { decision: "approve" },
    });
    return (await resumed) - tapped;
  }

  const { p95 } = await alternate({
    async p95() {
      const times = [];
      while (times.length < TAPS) times.push(await tap());
      return percentile(times, 0.95);
    },
  });
  report("p95", p95, "ms", { atMost: 100 });
}
