import { createHash, randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type pg from "pg";
import { OperatorError } from "./operator-error";
import { withConnection } from "./postgres/connect";

// Prisma's own lock and table, so that its CLI reads this history and never migrates at the same time.
const prismaMigrationLock = 72707369;
const createHistoryTable = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

interface Migration {
  name: string;
  sql: string;
  checksum: string;
}

export function readMigrations(folder: string): Migration[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .sort()
    .map((name) => {
      // Git may check a file out with either line ending; it is the same migration.
      const sql = readFileSync(join(folder, name, "migration.sql"), "utf8").replaceAll("\r\n", "\n");
      return { name, sql, checksum: createHash("sha256").update(sql).digest("hex") };
    });
}

/** Applies the migrations that the database lacks, each in one transaction, and returns their names. */
export function migrate(databaseUrl: string, migrationsFolder: string): Promise<string[]> {
  return withConnection(databaseUrl, async (client) => {
    await client.query("SELECT pg_advisory_lock($1)", [prismaMigrationLock]);
    await client.query(createHistoryTable).catch((error: Error) => {
      throw new OperatorError(`Cannot create tables in the database "${client.database}": ${error.message}.`);
    });
    const pending = await pendingMigrations(client, readMigrations(migrationsFolder));
    for (const migration of pending) await apply(client, migration);
    return pending.map(({ name }) => name);
  });
}

async function pendingMigrations(client: pg.Client, known: Migration[]): Promise<Migration[]> {
  const { rows: applied } = await client.query<Omit<Migration, "sql">>(
    "SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL",
  );
  for (const { name, checksum } of applied) {
    const ours = known.find((migration) => migration.name === name);
    if (!ours) {
      throw new OperatorError(
        `This database was made by a newer version of Gatehouse, or by another program (it has migration ${name}). Upgrade Gatehouse, or use another database.`,
      );
    }
    if (ours.checksum !== checksum) {
      throw new OperatorError(
        `Migration ${name} has changed since this database applied it. Restore the original file.`,
      );
    }
  }
  return known.filter((migration) => !applied.some(({ name }) => name === migration.name));
}

async function apply(client: pg.Client, { name, sql, checksum }: Migration): Promise<void> {
  await client.query("BEGIN");
  await client.query(sql).catch((error: Error) => {
    throw new OperatorError(`Migration ${name} failed and was rolled back: ${error.message}.`);
  });
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, clock_timestamp(), 1)`,
    [randomUUID(), checksum, name],
  );
  await client.query("COMMIT");
}
