import { execFile } from "node:child_process";
import { build, cliFile } from "@/tests/support/built";

/** Runs the built `gatehouse` with only this environment. */
export async function gatehouse(words, { env = {}, cwd = undefined } = {}) {
  await build("runtime");
  return new Promise((resolve) => {
    const done = (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr });
    execFile(process.execPath, [cliFile, ...words], { env, cwd }, done).stdin.end();
  });
}
