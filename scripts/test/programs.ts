import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ensurePostgres } from "@/lib/server/platform/postgres/binaries";
import { condaPrefix, findOnPath, installProgram } from "@/lib/server/platform/startup/install-program";

const macBrowsers = ["Chromium", "Google Chrome"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

export function findChromium(): string | undefined {
  return (
    process.env.GATEHOUSE_CHROMIUM ||
    (findOnPath("chromium", "chromium-browser", "google-chrome") ?? macBrowsers.find(existsSync))
  );
}

const helpers = {
  rg: { label: "ripgrep", conda: "ripgrep", apt: "ripgrep", brew: "ripgrep" },
  nginx: { label: "nginx", conda: "nginx", apt: "nginx", brew: "nginx" },
  ...(process.platform === "linux" && {
    bwrap: { label: "bubblewrap", conda: "bubblewrap", apt: "bubblewrap" },
    socat: { label: "socat", conda: "socat", apt: "socat" },
  }),
};

/** The sandbox needs overlays, which an older bubblewrap lacks. */
function isUsable(command: string): boolean {
  if (!findOnPath(command)) return false;
  return command !== "bwrap" || spawnSync(command, ["--help"]).stdout.includes("--overlay");
}

/** Installs the programs that the tests run, and puts them on PATH. */
export async function installTestPrograms(): Promise<void> {
  process.env.PATH = [join(condaPrefix, "bin"), process.env.PATH, "/usr/sbin"].join(delimiter);
  await ensurePostgres({ setting: process.env.GATEHOUSE_POSTGRES_BIN });
  if (!findChromium()) await installProgram({ label: "Chromium", apt: "chromium", brew: "google-chrome" });
  for (const [command, program] of Object.entries(helpers)) {
    // Only a few tests need each of these, so the rest still run without it.
    if (!isUsable(command)) await installProgram(program).catch((error: Error) => console.error(error.message));
  }
}
