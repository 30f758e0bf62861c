import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, root } from "./built";

export const serverCommand = [process.execPath, join(root, "dist/server/main.js")];

/** This environment without the developer's own settings, so that no test reaches a real database. */
export function cleanEnvironment() {
  const setting = /^(GATEHOUSE_(?!POSTGRES_BIN)|DATABASE_URL$|PORT$|HOST$|NODE_ENV$|npm_lifecycle_event$)/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !setting.test(name)));
}

/** Runs a command of the server. `exited` gives its status and all that it printed. */
export function spawnServer([program, ...args], env, cwd = root) {
  const child = spawn(program, args, { cwd, env: { ...cleanEnvironment(), PORT: "0", ...env }, stdio: "pipe" });
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (printed += text));
  const exited = once(child, "close").then(([status]) => ({ status, output: printed }));
  return { child, exited, output: () => printed };
}

/**
 * Starts the built server as a real process on a free port, with a private PostgreSQL in a temporary data folder
 * unless `env` names a folder or a database. `pages: false` leaves Next out, and needs no build of the console.
 */
export async function startServer({ env = {}, pages = true, command = undefined, cwd = root } = {}) {
  if (!command) await build("server", "examples", ...(pages ? ["package", "console"] : []));
  const dataFolder = env.GATEHOUSE_DATA ?? mkdtempSync(join(tmpdir(), "gatehouse-data-"));
  const line = command ?? [...serverCommand, ...(pages ? [] : ["--api-only"])];
  const { child, exited, output } = spawnServer(line, { GATEHOUSE_DATA: dataFolder, ...env }, cwd);
  const killOnExit = () => child.kill("SIGKILL");
  process.once("exit", killOnExit);

  async function stop(signal = "SIGTERM") {
    child.kill(signal);
    const result = await exited;
    process.off("exit", killOnExit);
    if (!env.GATEHOUSE_DATA) rmSync(dataFolder, { recursive: true, force: true, maxRetries: 10 });
    return result;
  }

  const [, publicUrl, localUrl] = await new Promise((resolve, reject) => {
    child.stdout.on("data", () => {
      const announcement = /is ready at (\S+)(?: \(listening on (\S+)\))?\n/.exec(output());
      if (announcement) resolve(announcement);
    });
    exited.then(() => reject(new Error(`The server did not start:\n${output()}`)));
  }).catch(async (error) => {
    await stop();
    throw error;
  });
  const setupLink = /works once:\s+(\S+)/.exec(output())?.[1];
  return { url: localUrl ?? publicUrl, setupLink, dataFolder, child, exited, output, stop };
}
