// Calls a tool as fast as it may until it is killed. The tool writes down each time that it really ran.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const [sdkFile, ranFile] = process.argv.slice(2);
const { connect } = await import(sdkFile);
const gatehouse = await connect({ onWarning() {} });

const said = new Set();
function sayOnce({ code, message }) {
  if (!said.has(code)) console.error(`The busy agent was refused: ${message}`);
  said.add(code);
}

async function work() {
  for (;;) {
    const task = gatehouse.task({ agent: "shop", input: "Look up some orders" });
    for (let order = 0; order < 10; order++) {
      const run = (_, { permit }) => appendFileSync(ranFile, `${permit.callId}\n`);
      await task.call("get_order", { order: String(order) }, run).catch(sayOnce);
      await sleep(2);
    }
  }
}

await Promise.all([work(), work()]);
