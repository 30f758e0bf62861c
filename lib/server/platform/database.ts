import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { type Prisma, PrismaClient } from "./generated/client";
import type { Logger } from "./log";

export type Database = PrismaClient;
export type Transaction = Prisma.TransactionClient;

/** Parameterised SQL, for what Prisma is too slow for or can't say. */
export type Sql = <Row>(text: string, values?: unknown[]) => Promise<Row[]>;

const POOL_SIZE = 12;
const WAIT_MS = 15_000;

export function openPool(connectionString: string, max: number, log: Logger): pg.Pool {
  const pool = new pg.Pool({ connectionString, max, connectionTimeoutMillis: WAIT_MS, keepAlive: true });
  pool.on("error", (err) => log.debug({ err }, "An idle database connection was lost"));
  // A borrowed connection that drops fails its query; with no listener it would also end the process.
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

export function openDatabase(connectionString: string, log: Logger) {
  const pool = openPool(connectionString, POOL_SIZE, log);
  const db = new PrismaClient({
    adapter: new PrismaPg(pool),
    transactionOptions: { maxWait: WAIT_MS, timeout: 2 * WAIT_MS },
  });
  return { pool, db, sql: sqlOn(pool) };
}

export function sqlOn(connection: pg.Pool | pg.ClientBase): Sql {
  return async (text, values) => (await connection.query(text, values)).rows;
}

export function sqlIn(tx: Transaction): Sql {
  return (text, values = []) => tx.$queryRawUnsafe(text, ...values);
}

/** A transaction with no Prisma in it, for bulk work. */
export async function inTransaction<Result>(
  pool: pg.Pool,
  work: (sql: Sql, client: pg.PoolClient) => Promise<Result>,
): Promise<Result> {
  const client = await pool.connect();
  try {
    await client.query("BEGIN");
    const result = await work(sqlOn(client), client);
    await client.query("COMMIT");
    client.release();
    return result;
  } catch (error) {
    await client.query("ROLLBACK").then(
      () => client.release(),
      (broken) => client.release(broken),
    );
    throw error;
  }
}

/** Until the transaction ends, others that lock this name wait, on any replica. */
export async function lock(tx: Transaction, name: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${name}, 0))`;
}

/** PostgreSQL text holds neither NUL nor half a surrogate pair. */
export const storable = (text: string) => text.replaceAll("\0", "\uFFFD").toWellFormed();
