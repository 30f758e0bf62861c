import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { migrate } from "@/lib/server/platform/migrate";
import { findPostgres } from "@/lib/server/platform/postgres/binaries";
import { startCluster } from "@/lib/server/platform/postgres/cluster";
import { withConnection } from "@/lib/server/platform/postgres/connect";
import { build } from "./built";

/** One PostgreSQL for the whole run, with a migrated database that each test copies. */
export default async function setup(project) {
  const bin = findPostgres({ setting: process.env.GATEHOUSE_POSTGRES_BIN });
  if (!bin) throw new Error("These tests need PostgreSQL. `npm test` installs it.");
  // Even a server in the test's own process reads large policies with the built worker.
  await build("server");
  const folder = mkdtempSync(join(tmpdir(), "gatehouse-tests-"));
  const cluster = await startCluster({ folder: join(folder, "postgres"), bin, durable: false });

  await withConnection(cluster.url, (client) => client.query("CREATE DATABASE migrated"));
  await migrate(cluster.url.replace("/postgres?", "/migrated?"), "prisma/migrations");
  project.provide("clusterUrl", cluster.url);

  return async () => {
    await cluster.stop();
    rmSync(folder, { recursive: true });
  };
}
