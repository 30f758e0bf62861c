import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

export const root = join(import.meta.dirname, "../..");
export const cliFile = join(root, "dist/runtime/cli.js");
export const sdkFile = join(root, "dist/runtime/index.js");

const builds = new Map();

/** Brings these parts of the build up to date, as in `await build("runtime")` before running `cliFile`. */
export function build(...parts) {
  const args = ["--import", "tsx", "scripts/build/main.ts", ...parts];
  if (!builds.has(parts.join())) builds.set(parts.join(), promisify(execFile)(process.execPath, args, { cwd: root }));
  return builds.get(parts.join());
}
