import { type Connection, connectionSettings } from "@/lib/runtime/settings";

// Importing these the usual way evaluates all their lazy exports, which costs a hook more than its own work.
const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

/** The folder for the hooks' keys, sockets and tasks. Its name is one that the guardrails keep every agent out of. */
export function privateFolder(state: string): string {
  const user = process.getuid?.();
  if (user === undefined) throw new Error("Hooks run on Linux and macOS. On Windows, use WSL.");
  const folder = path.resolve(state, `gatehouse-key-hooks-${user}`);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = fs.lstatSync(folder);
  if (uid !== user || mode & 0o077) throw new Error(`${folder} must be a folder that only you can open (mode 700).`);
  return folder;
}

export function keyFile(folder: string, host: string, agent: string): string {
  return path.join(folder, `${host}.${encodeURIComponent(agent)}.key`);
}

/**
 * An installed hook prefers its saved key, because a developer's shell often holds their own token. The address always
 * comes from the same place as the key, so that a project's environment can't send the key elsewhere.
 */
export function connectionOf(file: string, isInstalled: boolean): Connection {
  const isSaved = (isInstalled || !process.env.GATEHOUSE_KEY) && fs.existsSync(file);
  if (!isSaved) return connectionSettings();
  const [url = "", key = ""] = fs.readFileSync(file, "utf8").split("\n");
  return connectionSettings({ url, key });
}

/**
 * The highest of the current folder's links `NAME.1`, `NAME.2`… leads to the socket of the process in charge. Making
 * the next link succeeds for only one of those who try, so a dead process is replaced without any lock to go stale.
 */
export function generationsOf(name: string): number[] {
  const numbers = fs
    .readdirSync(".")
    .map((file) => (file.startsWith(`${name}.`) ? Number(file.slice(name.length + 1)) : 0));
  return numbers.filter((number) => number > 0).sort((a, b) => b - a);
}
