import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { actors } from "@/tests/support/actors";
import { startServer } from "@/tests/support/server-process";

export { freePort } from "@/tests/support/free-port";

const undo = [];

/** Runs once the current workload ends. */
export function afterwards(action) {
  undo.push(action);
}

export async function cleanUp() {
  for (const action of undo.splice(0).reverse()) await action();
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "gatehouse-bench-"));
  afterwards(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The built server with its default settings, on its own PostgreSQL. */
export async function startGatehouse({ pages = false, env = {} } = {}) {
  const adminKey = randomBytes(24).toString("hex");
  const server = await startServer({ pages, env: { GATEHOUSE_ADMIN_KEY: adminKey, ...env } });
  afterwards(server.stop);
  return { ...server, ...actors(server.url, adminKey), adminKey, port: Number(new URL(server.url).port) };
}

/** Starts a peer, and waits until it answers on loopback. */
export async function startPeer([program, ...args], { port, path = "/", env = {}, stdio = "ignore" }) {
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio });
  const exited = once(child, "close");
  afterwards(() => child.kill() && exited);
  for (let tries = 0; tries < 600 && child.exitCode === null; tries++) {
    if (await fetch(`http://127.0.0.1:${port}${path}`).catch(() => false)) return child;
    await sleep(100);
  }
  throw new Error(`${program} did not start.`);
}
