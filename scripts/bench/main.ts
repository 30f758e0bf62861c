import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { findOnPath, installProgram } from "@/lib/server/platform/startup/install-program";
import { installTestPrograms } from "@/scripts/test/programs";

await installTestPrograms();
if (!findOnPath("opa")) await installProgram({ label: "Open Policy Agent", conda: "opa", brew: "opa" });
if (!existsSync("tests/bench/node_modules/.package-lock.json")) {
  console.error("Installing the peers…");
  execFileSync("npm", ["ci", "--ignore-scripts", "--loglevel=error"], { cwd: "tests/bench", stdio: "inherit" });
}

// By path, so that the type checker stays out of tests/.
await import(new URL("../../tests/bench/run.ts", import.meta.url).href);
