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

/** Runs scripts/NAME/main.ts, first installing the packages if any is missing. Exits when either fails. */
export async function runScript(name, args) {
  if (!packagesInstalled()) {
    console.error("Installing packages…");
    // The last three undo what an outer `npm install --global` or `npm pack --dry-run` leaves in the environment.
    const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    await run("npm", ["ci", ...flags, "--global=false", `--prefix=${root}`, "--dry-run=false"], process.stderr);
  }
  await run(process.execPath, ["--import", "tsx", `scripts/${name}/main.ts`, ...args], process.stdout);
}

function packagesInstalled() {
  const read = (file) => (existsSync(root + file) ? JSON.parse(readFileSync(root + file, "utf8")).packages : {});
  // npm writes this record last, so an interrupted install has none.
  const installed = read("node_modules/.package-lock.json");
  return Object.entries(read("package-lock.json")).every(
    ([path, { version, optional, devOptional }]) =>
      !path || installed[path]?.version === version || ((optional || devOptional) && !installed[path]),
  );
}

async function run(program, args, output) {
  const child = spawn("/bin/sh", ["-c", watchdog, "gatehouse", program, ...args], {
    cwd: root,
    detached: true,
    stdio: ["pipe", output, "inherit"],
  });
  const [status] = await once(child, "exit");
  if (status !== 0) process.exit(status ?? 1);
}
