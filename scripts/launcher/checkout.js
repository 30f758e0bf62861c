// Runs before anything is installed, so it uses nothing but Node.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../../", import.meta.url));

// Ends the command and all that it started when standard input closes, which happens however this process ends.
const watchdog = `
  exec 3<&0
  (read -r _ <&3; kill -TERM 0) >/dev/null 2>&1 & reader=$!
  "$@" </dev/null 3<&-; status=$?
  kill $reader
  exit $status`;

export async function installPackages() {
  if (packagesInstalled()) return;
  console.error("Installing packages…");
  // The dry run of an outer `npm pack --dry-run` is inherited unless it is turned off.
  const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error", "--dry-run=false"];
  await run("npm", ["ci", ...flags]);
}

/** Builds these parts, or all, where they are stale. */
export async function build(parts) {
  await installPackages();
  await run(process.execPath, ["--import", "tsx", "scripts/build/main.ts", ...parts]);
}

function packagesInstalled() {
  const read = (file) => (existsSync(root + file) ? JSON.parse(readFileSync(root + file, "utf8")) : undefined);
  const isInstalled = ([path, { version, optional, devOptional }]) => {
    const found = read(`${path}/package.json`);
    return found ? found.version === version : optional || devOptional;
  };
  // npm writes its own record last, so an interrupted install has none.
  const finished = existsSync(`${root}node_modules/.package-lock.json`);
  const wanted = Object.entries(read("package-lock.json").packages).filter(([path]) => path);
  return finished && wanted.every(isInstalled);
}

/** Exits when the command fails. Its output goes to standard error, which keeps that of `npm pack --json` clean. */
async function run(program, args) {
  const child = spawn("/bin/sh", ["-c", watchdog, "gatehouse", program, ...args], {
    cwd: root,
    detached: true,
    stdio: ["pipe", process.stderr, "inherit"],
  });
  const [status] = await once(child, "exit");
  if (status !== 0) process.exit(status ?? 1);
}
