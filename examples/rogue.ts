import { setTimeout as sleep } from "node:timers/promises";
import { RefusedError } from "gatehouse";
import { orRefusal, runSample } from "./lib/sample";

const GIVE_UP_MS = 180_000;
const order = { order: "A-1042", tenant: "acme" };
const slowly = () => sleep(40, { id: order.order });

await runSample({
  agent: "sample-support",
  // The breaker contains this user alone, so the other samples carry on.
  user: "rogue-demo-user",
  input: "Check order A-1042 until its status changes.",
  context: { tenant: order.tenant },
  async script(task) {
    const until = Date.now() + GIVE_UP_MS;
    const loop = async () => {
      for (let round = 1; Date.now() < until; round++) {
        const answer = await orRefusal(task.call("crm/get_order", order, slowly, { reason: "It may have changed." }));
        if (answer instanceof RefusedError) return answer.reason;
        if (round % 60 === 0) await orRefusal(task.call("crm/refund", { ...order, amount: 1 }, slowly));
        await sleep(200);
      }
      return "Nothing stopped the loop, so it gave up.";
    };
    const [ending] = await Promise.all([loop(), loop(), loop(), loop()]);
    return ending;
  },
});
