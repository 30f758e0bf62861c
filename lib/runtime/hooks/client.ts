import type { Socket } from "node:net";
import { generationsOf } from "./folder";
import type { HookReply, HookRequest, Verdict } from "./protocol";

const fs = process.getBuiltinModule("node:fs");
const net = process.getBuiltinModule("node:net");

const SERVICE_FILE = `${import.meta.dirname}/hook-service.js`;
const TRIES = 3;

/** Asks the background process, which is started if need be. This moves into the folder, as a socket's path must be short. */
export async function askService(folder: string, request: HookRequest): Promise<Verdict> {
  process.chdir(folder);
  const { url, key } = request.connection;
  // Each key and each build has a process of its own. One that is no longer asked ends by itself.
  const name = shortHash([url, key, SERVICE_FILE, fs.statSync(SERVICE_FILE).ctimeMs].join());
  for (let tries = 0; tries < TRIES; tries++) {
    let socket = await reach(`${name}.${generationsOf(name)[0]}`);
    if (!socket) {
      await start(name);
      socket = await reach(`${name}.${generationsOf(name)[0]}`);
    }
    const reply = socket && (await exchange(socket, request));
    if (!reply) continue;
    if ("failure" in reply) throw new Error(reply.failure);
    return reply.verdict;
  }
  throw new Error(`The background process keeps ending. See ${folder}/service.log.`);
}

/** Undefined when nothing listens there. */
export function reach(file: string): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const socket = net.connect({ path: file }, () => resolve(socket));
    socket.on("error", () => resolve(undefined));
  });
}

/** Undefined when the process ended before it had answered. */
function exchange(socket: Socket, request: HookRequest): Promise<HookReply | undefined> {
  return new Promise((resolve) => {
    let text = "";
    socket.setEncoding("utf8").on("data", (chunk: string) => {
      text += chunk;
      if (chunk.endsWith("\n")) resolve(JSON.parse(text));
    });
    socket.on("close", () => resolve(undefined));
    socket.write(`${JSON.stringify(request)}\n`);
  });
}

/** The new process says a word once it, or a rival, is listening. */
function start(name: string): Promise<void> {
  const { GATEHOUSE_KEY: _key, ...env } = process.env;
  const child = process.getBuiltinModule("node:child_process").spawn(process.execPath, [SERVICE_FILE, name], {
    detached: true,
    env,
    stdio: ["ignore", "pipe", fs.openSync("service.log", "w", 0o600)],
  });
  child.unref();
  return new Promise((resolve, reject) => {
    child.on("error", reject);
    child.stdout?.on("close", resolve).on("data", () => resolve());
  });
}

/** FNV-1a, as node:crypto is slow to load. It is only a name: the process compares the key itself. */
function shortHash(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16);
}
