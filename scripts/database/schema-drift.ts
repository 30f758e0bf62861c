import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as engine from "@prisma/schema-engine-wasm/schema_engine_bg";
import { PrismaPGlite } from "pglite-prisma-adapter";
import { readMigrations } from "@/lib/server/platform/migrate";

const wasmFile = "node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm";

async function loadEngine() {
  const { instance } = await WebAssembly.instantiate(readFileSync(wasmFile), {
    "./schema_engine_bg.js": engine as unknown as WebAssembly.ModuleImports,
  });
  (engine as unknown as { __wbg_set_wasm(exports: unknown): void }).__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
}

/**
 * The SQL that the migrations lack to arrive at the schema, or "" when they agree.
 * The engine applies the migrations to the database that it is given, so that is always a throwaway one in memory.
 */
export async function schemaDrift(prismaFolder: string): Promise<string> {
  const schemaFolder = join(prismaFolder, "schema");
  const files = readdirSync(schemaFolder)
    .filter((name) => name.endsWith(".prisma"))
    .map((path) => ({ path, content: readFileSync(join(schemaFolder, path), "utf8") }));
  const baseDir = join(prismaFolder, "migrations");
  const migrationDirectories = readMigrations(baseDir).map(({ name, sql }) => ({
    path: name,
    migrationFile: { path: "migration.sql", content: { tag: "ok" as const, value: sql } },
  }));

  await loadEngine();
  const database = new PGlite();
  try {
    const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(database));
    const datamodels = files.map(({ path, content }): [string, string] => [path, content]);
    const differ = await engine.SchemaEngine.new({ datamodels }, () => {}, adapter);
    const { exitCode, stdout } = await differ.diff({
      from: {
        tag: "migrations",
        baseDir,
        lockfile: { path: "migration_lock.toml", content: readFileSync(join(baseDir, "migration_lock.toml"), "utf8") },
        shadowDbInitScript: "",
        migrationDirectories,
      },
      to: { tag: "schemaDatamodel", files },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    });
    return exitCode === 0 ? "" : (stdout ?? "");
  } finally {
    if (!database.closed) await database.close();
  }
}
