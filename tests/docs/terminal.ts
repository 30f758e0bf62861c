import { execFile } from "node:child_process";
import { realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { build, cliFile, root } from "@/tests/support/built";
import { serverCommand } from "@/tests/support/server-process";
import { temporaryFolder } from "@/tests/support/temporary-folder";

const PROGRAMS = {
  gatehouse: `exec "${process.execPath}" "${cliFile}" "$@"`,
  "gatehouse-server": `exec "${serverCommand.join('" "')}" "$@"`,
  // As `npx -y PACKAGE`, for a package that is installed here: nothing is downloaded.
  npx: `package=$2; shift 2; exec "${process.execPath}" "${root}/node_modules/$package/dist/index.js" "$@"`,
};

/** A reader's terminal, in an empty home folder. `type` runs lines in Bash, and rejects if one of them fails. */
export async function openTerminal(settings = {}) {
  await build("runtime");
  const [home, bin] = [realpathSync(temporaryFolder()), temporaryFolder()];
  for (const [name, code] of Object.entries(PROGRAMS))
    writeFileSync(join(bin, name), `#!/bin/sh\n${code}\n`, { mode: 0o755 });
  const env = { PATH: `${bin}:${process.env.PATH}`, HOME: home, GATEHOUSE_STATE: join(home, "state"), ...settings };
  const type = (lines, { cwd = home, input = "", ...more } = {}) => {
    const running = promisify(execFile)("bash", ["--norc", "-eo", "pipefail", "-c", lines], {
      cwd,
      env: { ...env, ...more.env },
    });
    running.child.stdin.on("error", () => {}).end(input);
    return running;
  };
  return { home, env, type };
}
