import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import spawn from "cross-spawn";
import type { StdioSpec } from "@/lib/runtime/mcp/server-spec";
import { succeedsWithin } from "@/lib/runtime/timing";

const EXIT_WITHIN_MS = 500;
/** `npx` and its like leave the real server as a grandchild, which only a signal to the group reaches. */
const HAS_GROUPS = process.platform !== "win32";

/** The one place where a server's program is started. */
export function launch({ command, args, env, cwd }: StdioSpec): ChildProcessWithoutNullStreams {
  const options = {
    env: { ...getDefaultEnvironment(), ...env } as NodeJS.ProcessEnv,
    cwd,
    detached: HAS_GROUPS,
    windowsHide: true,
  };
  return spawn(command, args, options) as ChildProcessWithoutNullStreams;
}

/** Asks, then tells, then forces. */
export async function stop(child: ChildProcessWithoutNullStreams): Promise<void> {
  const { pid } = child;
  if (pid === undefined) return;
  const exited = child.exitCode === null && child.signalCode === null ? once(child, "exit") : Promise.resolve();
  child.stdin.end();
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    await succeedsWithin(EXIT_WITHIN_MS, exited);
    try {
      process.kill(HAS_GROUPS ? -pid : pid, signal);
    } catch {
      return;
    }
  }
}
