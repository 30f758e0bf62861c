import { expect, onTestFinished, test } from "vitest";
import { withConnection } from "@/lib/server/platform/postgres/connect";
import { useApi } from "@/tests/support/api";
import { createDatabase } from "@/tests/support/database";
import { arrangeProject } from "./support";

const api = useApi();

test("SQL runs as it was judged: reads can't write, and rows and time are limited", async () => {
  const database = await createDatabase({ empty: true });
  onTestFinished(database.drop);
  const direct = (sql) => withConnection(database.url, (client) => client.query(sql));
  await direct(`
    CREATE TABLE orders AS SELECT id, 10.50::numeric AS total FROM generate_series(1, 10) id;
    CREATE SCHEMA private;
    CREATE TABLE private.orders AS SELECT 99 AS id;
    CREATE FUNCTION tidy() RETURNS int LANGUAGE sql AS 'DELETE FROM public.orders RETURNING id';
    CREATE FUNCTION slow() RETURNS void LANGUAGE sql AS 'SELECT pg_sleep(60)';
    DO $$ BEGIN
      EXECUTE format('ALTER DATABASE %I SET search_path = private, public', current_database());
      EXECUTE format('ALTER DATABASE %I SET standard_conforming_strings = off', current_database());
    END $$`);
  const policy = {
    tables: { orders: { read: "low", write: "low" }, "tidy()": { read: "low" }, "slow()": { read: "low" } },
    sandbox: { max_rows: 2 },
    tools: { sql_query: { tier: "low", timeout: "3s" } },
  };
  const { tools } = await arrangeProject(api, policy, { database: database.url });
  const query = (sql, params = []) => tools.sql_query.call({ sql, params });

  expect(await query("SELECT * FROM orders WHERE id > $1 ORDER BY id", [3])).toEqual({
    columns: ["id", "total"],
    rows: [
      [4, "10.50"],
      [5, "10.50"],
    ],
    row_count: 2,
    truncated: true,
  });
  expect((await query(String.raw`SELECT 'a\n'`)).rows).toEqual([[String.raw`a\n`]]);
  await expect(query("SELECT tidy()")).rejects.toThrow(/read-only transaction/);
  await expect(query("SELECT 1; SELECT 2")).rejects.toThrow(/multiple commands/);
  await expect(query("SELECT * FROM private.orders")).rejects.toMatchObject({ code: "denied" });
  await expect(query("SELECT slow()")).rejects.toMatchObject({ code: "timeout" });
  expect(await query("DELETE FROM orders WHERE id > 5 RETURNING id")).toMatchObject({ row_count: 5, truncated: true });
  expect((await direct("SELECT id FROM public.orders")).rowCount).toBe(5);
});
