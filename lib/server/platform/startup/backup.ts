import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { OperatorError } from "@/lib/server/platform/operator-error";
import { findPostgres } from "@/lib/server/platform/postgres/binaries";
import { withConnection } from "@/lib/server/platform/postgres/connect";
import type { Settings } from "@/lib/server/platform/settings";
import { findOnPath } from "./install-program";
import { joinDatabase, openDatabase } from "./open-database";
import { readSecret, secretFile, secretFor, writeSecret } from "./secret";

const dumpFile = (folder: string) => join(folder, "database.dump");

/** Writes a consistent copy of the database, and the data folder's secret, whether or not a server is running. */
export async function backUp(settings: Settings, folder: string): Promise<void> {
  if (existsSync(folder) && readdirSync(folder).length > 0) {
    throw new OperatorError(`${folder} is not empty. Name a new folder for the backup.`);
  }
  const database = await joinDatabase(settings);
  const draft = `${dumpFile(folder)}.unfinished`;
  try {
    if (!(await tablesIn(database.url)).includes("installation")) {
      throw new OperatorError("This database holds no Gatehouse data. Check DATABASE_URL.");
    }
    const secret = await secretFor(database.url, settings);
    process.umask(0o077);
    mkdirSync(folder, { recursive: true });
    await runClient("pg_dump", ["--format=custom", `--file=${draft}`], database.url, settings);
    if (!settings.secret) writeSecret(folder, secret);
    renameSync(draft, dumpFile(folder));
  } finally {
    rmSync(draft, { force: true });
    await database.stop();
  }
  const note = settings.secret
    ? "Restoring it needs the same GATEHOUSE_SECRET."
    : "It holds the secret: keep it private.";
  console.log(`Backed up to ${folder}. ${note}`);
}

/** Restores a backup into an empty data folder or database, entirely or not at all. */
export async function restore(settings: Settings, folder: string): Promise<void> {
  if (!existsSync(dumpFile(folder))) throw new OperatorError(`${folder} is not a backup: it has no database.dump.`);
  const present = readSecret(settings.dataFolder);
  const secret = settings.secret ?? readSecret(folder) ?? present;
  if (!secret)
    throw new OperatorError("This backup holds no secret. Set GATEHOUSE_SECRET to the one that it was made with.");

  const database = await openDatabase(settings, console.log);
  try {
    if ((await tablesIn(database.url)).length > 0) {
      throw new OperatorError("The database already holds data. Restore into an empty data folder or database.");
    }
    if (present && present !== secret) {
      throw new OperatorError(
        `${secretFile(settings.dataFolder)} is another server's secret. Use an empty data folder.`,
      );
    }
    const flags = ["--single-transaction", "--no-owner", "--no-privileges"];
    await runClient("pg_restore", [...flags, dumpFile(folder)], database.url, settings);
    if (!settings.secret) writeSecret(settings.dataFolder, secret);
    console.log(`Restored ${folder}.`);
    await secretFor(database.url, settings);
  } finally {
    await database.stop();
  }
}

async function tablesIn(databaseUrl: string): Promise<string[]> {
  const sql = "SELECT relname FROM pg_stat_user_tables";
  const { rows } = await withConnection(databaseUrl, (client) => client.query<{ relname: string }>(sql));
  return rows.map(({ relname }) => relname);
}

async function runClient(name: string, args: string[], databaseUrl: string, settings: Settings): Promise<void> {
  const { major, password } = await withConnection(databaseUrl, async (client) => {
    const { rows } = await client.query("SELECT current_setting('server_version_num')::int / 10000 AS major");
    return { major: Number(rows[0].major), password: client.password };
  });
  const bin = settings.postgresBin ?? findPostgres({ major });
  const program = bin ? join(bin, name) : findOnPath(name);
  if (!program) throw new OperatorError(`${name} was not found. Install the client programs of PostgreSQL ${major}.`);

  // Other users can read a command line, so the password goes by the environment.
  const address = databaseUrl.replace(/^(\w+:\/\/[^:/]*):[^/]*@/, "$1@").replace(/([?&])password=[^&]*&?/, "$1");
  const child = spawn(program, ["--no-password", `--dbname=${address}`, ...args], {
    env: { ...process.env, PGPASSWORD: password ?? undefined },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [complaint, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  if (status !== 0) throw new OperatorError(complaint.split("\n")[0] || `${name} was interrupted.`);
}
