import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { migrate } from "@/lib/server/platform/migrate";
import { withConnection } from "@/lib/server/platform/postgres/connect";
import { createDatabase } from "@/tests/support/database";
import { temporaryFolder } from "@/tests/support/temporary-folder";

const first = { "1_first": "CREATE TABLE a (id int);\n" };
const both = { ...first, "2_second": "ALTER TABLE a ADD name text;\n" };

async function emptyDatabase() {
  const { url, drop } = await createDatabase({ empty: true });
  onTestFinished(drop);
  return url;
}

function folderOf(migrations) {
  const folder = temporaryFolder();
  for (const [name, sql] of Object.entries(migrations)) {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, "migration.sql"), sql);
  }
  return folder;
}

test("replicas that start together apply each migration once, in order", async () => {
  const [url, folder] = [await emptyDatabase(), folderOf(both)];
  const applied = await Promise.all([migrate(url, folder), migrate(url, folder), migrate(url, folder)]);
  expect(applied.flat()).toEqual(["1_first", "2_second"]);
});

test("an upgrade applies only what is new, whatever the line endings", async () => {
  const url = await emptyDatabase();
  await migrate(url, folderOf({ "1_first": "CREATE TABLE a (id int);\r\n" }));
  expect(await migrate(url, folderOf(both))).toEqual(["2_second"]);
});

test("a database from a newer version, or an edited migration, is refused", async () => {
  const url = await emptyDatabase();
  await migrate(url, folderOf(both));
  await expect(migrate(url, folderOf(first))).rejects.toThrow(/newer version.*2_second/);
  await expect(migrate(url, folderOf({ ...both, "1_first": "" }))).rejects.toThrow(/1_first has changed/);
});

test("a migration that fails leaves nothing behind", async () => {
  const url = await emptyDatabase();
  const broken = folderOf({ "1_first": "CREATE TABLE a (id int); SELECT 1/0;" });
  await expect(migrate(url, broken)).rejects.toThrow(/1_first failed.*division by zero/);
  const { rows } = await withConnection(url, (client) => client.query("SELECT to_regclass('a') AS found"));
  expect(rows).toEqual([{ found: null }]);
  expect(await migrate(url, folderOf(first))).toEqual(["1_first"]);
});
