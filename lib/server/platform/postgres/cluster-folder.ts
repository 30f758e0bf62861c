import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode, OperatorError } from "@/lib/server/platform/operator-error";
import type { Account } from "./account";

const superuser = "gatehouse";
export const clusterPort = 5432;
const passwordFile = "gatehouse-password";

function readIfPresent(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
  }
}

/** The major version of PostgreSQL that made the cluster, if there is one. No other version may open it. */
export function clusterMajor(folder: string): number | undefined {
  return Number(readIfPresent(join(folder, "PG_VERSION"))) || undefined;
}

/** What PostgreSQL's lock file says. It outlives a crash, so it does not prove that the cluster is running. */
export function readLockFile(folder: string) {
  const lines = readIfPresent(join(folder, "postmaster.pid"))?.split("\n") ?? [];
  return { socketFolder: lines[4], status: lines[7]?.trim() };
}

export function clusterUrl(folder: string, socketFolder: string): string {
  const password = readFileSync(join(folder, passwordFile), "utf8");
  return `postgresql://${superuser}:${password}@localhost:${clusterPort}/postgres?host=${encodeURIComponent(socketFolder)}`;
}

/** Makes the cluster beside its place and then renames it, so that an interrupted start leaves no half of one. */
export function createCluster(folder: string, bin: string, account: Account, durable: boolean): void {
  const scratch = mkdtempSync(`${folder}-new-`);
  const [draft, password] = [join(scratch, "cluster"), join(scratch, passwordFile)];
  try {
    writeFileSync(password, randomBytes(24).toString("hex"), { mode: 0o600, flush: true });
    for (const path of [scratch, password]) account.own(path);
    const command = account.command(join(bin, "initdb"), [
      ...["--pgdata", draft, "--username", superuser, "--pwfile", password, "--auth=scram-sha-256"],
      ...["--encoding=UTF8", "--locale=C", `--lc-ctype=${process.platform === "darwin" ? "en_US" : "C"}.UTF-8`],
      durable ? "--data-checksums" : "--no-sync",
    ]);
    const { status, stderr, error } = spawnSync(...command, { ...account.ids, cwd: "/", encoding: "utf8" });
    if (status !== 0) {
      throw new OperatorError(`PostgreSQL could not create ${folder}: ${error?.message ?? stderr.split("\n")[0]}`);
    }
    renameSync(password, join(draft, passwordFile));
    if (!existsSync(join(folder, passwordFile))) renameSync(draft, folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
