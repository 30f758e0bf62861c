import { spawnSync } from "node:child_process";

/** Runs a tool and returns what it printed. Its chatter is shown only when it fails. */
export function runQuietly(program: string, args: string[], env: Record<string, string> = {}): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (status !== 0) throw error ?? new Error(`${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}
