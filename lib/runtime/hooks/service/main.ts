import { existsSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { messageOf } from "@/lib/runtime/errors";
import type { HookReply } from "@/lib/runtime/hooks/protocol";
import { takeCharge, tidyFolder } from "./election";
import { Governor } from "./governor";

// The background process that holds the connection, the tasks and the limits for hooks, which exit at once.
// A hook starts it in the private folder, with the name to listen under.

const IDLE_MS = 5 * 60_000;
/** With no connection there is nothing worth keeping. */
const IDLE_UNCONNECTED_MS = 5000;

const governor = new Governor(dirname(process.cwd()), process.cwd());
const socketFile = `${process.pid}-${Date.now()}.sock`;
const hooks = new Set<Socket>();
let activeAt = performance.now();

const server = createServer((socket) => {
  // A hook that the host has given up on must not use up an approval.
  const gone = new AbortController();
  hooks.add(socket);
  socket.on("close", () => {
    gone.abort();
    hooks.delete(socket);
    activeAt = performance.now();
  });
  createInterface({ input: socket })
    .on("error", () => socket.destroy())
    .once("line", async (line) => socket.end(`${JSON.stringify(await answer(line, gone.signal))}\n`));
  socket.on("error", () => socket.destroy());
});

async function answer(line: string, signal: AbortSignal): Promise<HookReply> {
  try {
    return { verdict: await governor.handle(JSON.parse(line), signal) };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

/** A hook that is cut off asks again, of a new process. */
async function stop(): Promise<void> {
  server.close();
  for (const socket of hooks) socket.destroy();
  await governor.close();
  process.exit();
}

await new Promise<void>((resolve) => server.listen(socketFile, resolve));
const isInCharge = await takeCharge(process.argv[2] ?? "", socketFile);
process.stdout.on("error", () => {}).write("ready\n");
if (!isInCharge) await stop();

process.once("SIGTERM", stop);
const watch = setInterval(() => {
  const isIdle =
    hooks.size === 0 && performance.now() - activeAt > (governor.isConnected ? IDLE_MS : IDLE_UNCONNECTED_MS);
  // With its folder gone, there is nothing to flush and no way to be reached.
  if (!existsSync(socketFile)) process.exit();
  if (!isIdle) return;
  clearInterval(watch);
  void stop();
}, 1000);
await tidyFolder();
