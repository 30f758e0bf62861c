import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, sdkFile } from "./built";
import { cleanEnvironment } from "./server-process";

/**
 * A separate process that uses the built SDK. A call answers `{ result }`, or `{ refused, reason }` with the error's
 * code; `ran` lists the tools that really ran.
 */
export async function startAgent({ url, key }) {
  await build("runtime");
  const state = mkdtempSync(join(tmpdir(), "gatehouse-state-"));
  const env = { ...cleanEnvironment(), GATEHOUSE_URL: url, GATEHOUSE_KEY: key, GATEHOUSE_STATE: state };
  const child = fork(join(import.meta.dirname, "agent-program.js"), [sdkFile], { env, execArgv: [] });
  const exited = once(child, "exit");
  await Promise.race([
    once(child, "message"),
    exited.then(() => Promise.reject(new Error("The agent did not start."))),
  ]);

  const ran = [];
  const answers = [];
  child.on("message", ({ id, ...message }) => (message.ran ? ran.push(message.ran) : answers[id](message)));
  const ask = (action, options) =>
    new Promise((resolve) => child.send({ id: answers.push(resolve) - 1, action, options }));

  return {
    ran,
    async task(options) {
      const { result: requestId } = await ask("start", options);
      return {
        requestId,
        call: (tool, args, reason) => ask("call", { requestId, tool, args, reason }),
        finish: (output) => ask("finish", { requestId, output }),
      };
    },
    flush: () => ask("flush"),
    async stop() {
      if (child.connected) child.disconnect();
      await exited;
      rmSync(state, { recursive: true, force: true });
    },
  };
}
