import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container with no init, a process that has ended can stay listed as a zombie.
    return !existsSync("/proc") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** The process id and socket folder of the private PostgreSQL that is running in a data folder. */
export function postgresOf(dataFolder) {
  const lines = readFileSync(join(dataFolder, "postgres/postmaster.pid"), "utf8").split("\n");
  return { pid: Number(lines[0]), socketFolder: lines[4] };
}
