import { mkdirSync, writeFileSync } from "node:fs";
import { schemaDrift } from "./schema-drift";

const name = process.argv[2] ?? "";
if (!/^[a-z0-9_-]+$/.test(name)) {
  console.error("Name the migration in lower case, as in: npm run db:migration -- add_sessions");
  process.exit(2);
}

const sql = await schemaDrift("prisma");
const folder = `prisma/migrations/${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}_${name}`;
mkdirSync(folder, { recursive: true });
writeFileSync(`${folder}/migration.sql`, sql);
console.log(`Wrote ${folder}/migration.sql${sql ? "" : ", empty for your own SQL: the schema has not changed"}`);
