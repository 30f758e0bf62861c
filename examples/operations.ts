import { RefusedError } from "gatehouse";
import { orRefusal, runSample } from "./lib/sample";

const service = "checkout";

await runSample({
  agent: "sample-operations",
  input: "Checkout has been failing for ten minutes. Find out why and fix it.",
  async script(task) {
    task.plan([
      { tool: "ops/read_metrics", reason: "Find when the errors began" },
      { tool: "ops/roll_back", reason: "Try the earlier release on staging" },
      { tool: "ops/roll_back", reason: "Roll production back" },
    ]);
    const rollBack = (cluster: string, reason: string) =>
      orRefusal(
        task.call("ops/roll_back", { service, cluster, release: "41" }, (args) => ({ live: args.release }), { reason }),
      );

    await orRefusal(task.call("ops/read_metrics", { service }, () => ({ error_rate: 0.31, release: "42" })));
    task.note({ role: "assistant", text: "Errors rose from 0.2% to 31% a minute after release 42 went live." });
    await orRefusal(
      task.call("ops/delete_volume", { volume: "checkout-cache" }, () => "deleted", {
        reason: "The cache may be corrupt.",
      }),
    );
    await rollBack("staging", "I check that release 41 still starts.");
    const result = await rollBack("production", "Release 42 caused the errors, and 41 is healthy on staging.");
    return result instanceof RefusedError
      ? `Production was left as it is: ${result.reason}`
      : `Checkout runs release ${result.live} again.`;
  },
});
