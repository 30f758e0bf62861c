import { mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { errorCode } from "@/lib/server/platform/operator-error";

const lock = "dist/.stamps/lock";

/** One build at a time in a checkout. The lock is a link to its holder's process id, so a killed build frees it. */
export async function withBuildLock(work: () => Promise<void>): Promise<void> {
  mkdirSync("dist/.stamps", { recursive: true });
  while (!acquire()) await delay(100);
  try {
    await work();
  } finally {
    rmSync(lock, { force: true });
  }
}

function acquire(): boolean {
  try {
    symlinkSync(String(process.pid), lock);
    return true;
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  }
  try {
    const holder = Number(readlinkSync(lock));
    // In a restarted container, the killed holder had the id that this process has now.
    if (holder === process.pid) return true;
    process.kill(holder, 0);
  } catch (error) {
    if (errorCode(error) === "ESRCH") rmSync(lock, { force: true });
  }
  return false;
}
