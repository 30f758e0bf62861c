import type { Client, Query, QueryArrayConfig, QueryResult } from "pg";
import * as z from "zod";
import { mayWrite } from "@/lib/policy/sql/judge";
import type { Task } from "@/lib/runtime/task";
import { MAX_TIMER_MS } from "@/lib/runtime/timing";
import { type GuardOptions, guardedTool } from "./tool";

/** Booleans and small integers, by type id. All else stays as PostgreSQL wrote it, so no digit or time zone is lost. */
const PARSERS: Record<number, (text: string) => unknown> = { 16: (text) => text === "t", 21: Number, 23: Number };
const types = { getTypeParser: (id: number) => PARSERS[id] ?? String };

interface Limits {
  rows: number;
  bytes: number;
  /** A write has to run to its end, whatever it returns. */
  runsToEnd: boolean;
}

export function sqlQueryTool(task: Task, { env = process.env, database = env.GATEHOUSE_SQL_URL }: GuardOptions) {
  return guardedTool(task, {
    name: "sql_query",
    description: "Runs one PostgreSQL statement.",
    input: z.strictObject({
      sql: z.string().describe("One statement, with $1, $2 and so on for its parameters."),
      params: z.array(z.union([z.string(), z.number(), z.boolean(), z.null()])).optional(),
    }),
    async run({ sql, params = [] }, { reach, permit, signal }) {
      if (!database) throw new Error("This runtime has no database. Set GATEHOUSE_SQL_URL.");
      const writes = mayWrite(reach.policy.document.tables, sql);
      const { default: pg } = await import("pg");
      const client = new pg.Client({ connectionString: database, connectionTimeoutMillis: permit.timeoutMs });
      // A lost connection also fails the query that is under way.
      client.on("error", () => {});
      try {
        await client.connect();
        signal.throwIfAborted();
        signal.addEventListener("abort", () => void client.end());
        // The statement must mean to the server what it meant to the policy.
        await client.query(`BEGIN ${writes ? "" : "READ ONLY"};
          SET LOCAL search_path = public;
          SET LOCAL standard_conforming_strings = on;
          SET LOCAL client_encoding = 'UTF8';
          SET LOCAL statement_timeout = ${Math.min(permit.timeoutMs, MAX_TIMER_MS)}`);
        const config = { text: sql, values: params, rowMode: "array", queryMode: "extended", types };
        const limits = { rows: reach.settings.max_rows ?? 1000, bytes: permit.maxOutputBytes * 0.9, runsToEnd: writes };
        const result = await collect(client, new pg.Query(config as QueryArrayConfig), limits);
        if (writes) await client.query("COMMIT");
        return result;
      } finally {
        await client.end();
      }
    },
  });
}

function collect(client: Client, query: Query, limits: Limits) {
  const rows: unknown[] = [];
  let bytes = 0;
  let isCut = false;
  return new Promise<{ columns: string[]; rows: unknown[]; row_count: number; truncated?: boolean }>(
    (resolve, reject) => {
      const finish = (result: Pick<QueryResult, "fields"> | undefined, count: number) => {
        const columns = result?.fields.map(({ name }) => name) ?? [];
        resolve({ columns, rows, row_count: count, ...(isCut && { truncated: true }) });
      };
      query.on("row", (row, result) => {
        if (isCut) return;
        bytes += Buffer.byteLength(JSON.stringify(row));
        isCut = rows.length === limits.rows || bytes > limits.bytes;
        if (!isCut) rows.push(row);
        else if (!limits.runsToEnd) finish(result, rows.length);
      });
      query.on("end", (result) => finish(result, result.rowCount ?? rows.length));
      query.on("error", (error) => reject(new Error(error.message)));
      client.query(query);
    },
  );
}
