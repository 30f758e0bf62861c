import { randomBytes } from "node:crypto";
import { inject } from "vitest";
import { withConnection } from "@/lib/server/platform/postgres/connect";

/** A database of the test's own on the run's PostgreSQL: migrated, unless `empty`. */
export async function createDatabase({ empty = false } = {}) {
  const clusterUrl = inject("clusterUrl");
  const name = `test_${randomBytes(6).toString("hex")}`;
  const run = async (sql) => void (await withConnection(clusterUrl, (client) => client.query(sql)));

  await run(`CREATE DATABASE ${name} TEMPLATE ${empty ? "template0" : "migrated"}`);
  return {
    url: clusterUrl.replace("/postgres?", `/${name}?`),
    drop: () => run(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`),
  };
}
