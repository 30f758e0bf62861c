import { spawn } from "node:child_process";
import { closeSync, fstatSync, mkdtempSync, openSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { OperatorError } from "@/lib/server/platform/operator-error";
import { type Account, accountFor } from "./account";
import { clusterMajor, clusterPort, clusterUrl, createCluster, readLockFile } from "./cluster-folder";

export interface Cluster {
  url: string;
  /** Settles when PostgreSQL has gone, for whatever reason. */
  exited: Promise<void>;
  stop(): Promise<void>;
}

interface ClusterOptions {
  folder: string;
  /** The folder of PostgreSQL's programs. */
  bin: string;
  /** False trades safety from power loss for speed, for data that is thrown away. */
  durable?: boolean;
}

export class ClusterInUse extends OperatorError {}

// Stops PostgreSQL when standard input closes, which happens however this process ends, kill -9 included.
const watchdog = `
  sockets=$1; shift
  exec 3<&0
  "$@" 3<&- & postgres=$!
  (read -r _ <&3; kill -INT $postgres) & reader=$!
  wait $postgres
  kill $reader 2>/dev/null
  rm -rf "$sockets"`;

const longestSocketFolder = 88;
const pollMs = 15;
const handoverMs = { running: 500, stopping: 60_000 };

/** Starts the private PostgreSQL in `folder`, creating it the first time. It listens on a private Unix socket only. */
export async function startCluster({ folder, bin, durable = true }: ClusterOptions): Promise<Cluster> {
  const account = accountFor(folder);
  if (!clusterMajor(folder)) createCluster(folder, bin, account, durable);

  const began = Date.now();
  for (;;) {
    const outcome = await launch({ folder, bin, durable }, account);
    if (typeof outcome !== "string") return outcome;
    if (!/lock file "postmaster.pid"|shared memory block .* still in use/.test(outcome)) {
      const cause = /(?:FATAL|PANIC): +(.*)/.exec(outcome)?.[1] ?? outcome.trim().split("\n").at(-1);
      throw new OperatorError(`PostgreSQL did not start: ${cause}. See ${logFile(folder)}.`);
    }
    // The PostgreSQL of a server that was just killed may still be shutting down.
    const patience = readLockFile(folder).status === "stopping" ? handoverMs.stopping : handoverMs.running;
    if (readLockFile(folder).status && Date.now() - began > patience) {
      throw new ClusterInUse(
        `Another Gatehouse server is using the data folder ${dirname(folder)}. Stop it, or set GATEHOUSE_DATA to another folder.`,
      );
    }
    if (Date.now() - began > handoverMs.stopping)
      throw new OperatorError(`PostgreSQL is locked: see ${logFile(folder)}.`);
    await delay(100);
  }
}

export const logFile = (folder: string) => `${folder}.log`;

/** The running cluster, or what PostgreSQL logged before it gave up. */
async function launch({ folder, bin, durable }: ClusterOptions, account: Account): Promise<Cluster | string> {
  const prefix = join(tmpdir(), "gatehouse-");
  const socketFolder = mkdtempSync(Buffer.byteLength(prefix) + 6 > longestSocketFolder ? "/tmp/gatehouse-" : prefix);
  account.own(socketFolder);
  const settings = {
    listen_addresses: "",
    port: clusterPort,
    unix_socket_directories: `"${socketFolder}"`,
    timezone: "UTC",
    jit: "off",
    // Statements and the details of errors quote stored values.
    log_min_error_statement: "panic",
    log_error_verbosity: "terse",
    log_checkpoints: "off",
    ...(durable ? {} : { fsync: "off", full_page_writes: "off", max_connections: 300 }),
  };
  const flags = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
  const postgres = account.command(join(bin, "postgres"), ["-D", folder, ...flags]).flat();

  const log = openSync(logFile(folder), "a", 0o600);
  const logStart = fstatSync(log).size;
  // Detached, so that Ctrl-C reaches only the server, which stops PostgreSQL after its last write.
  const child = spawn("/bin/sh", ["-c", watchdog, "gatehouse-postgres", socketFolder, ...postgres], {
    ...account.ids,
    cwd: "/",
    detached: true,
    stdio: ["pipe", log, log],
  });
  closeSync(log);
  const exited = new Promise<void>((resolve) => child.once("exit", () => resolve()));

  while (child.exitCode === null && child.signalCode === null) {
    const lock = readLockFile(folder);
    if (lock.socketFolder === socketFolder && lock.status === "ready") {
      const stop = () => {
        child.stdin?.destroy();
        return exited;
      };
      return { url: clusterUrl(folder, socketFolder), exited, stop };
    }
    await delay(pollMs);
  }
  return readFileSync(logFile(folder)).subarray(logStart).toString();
}
