import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { schemaDrift } from "@/scripts/database/schema-drift";
import { temporaryFolder } from "@/tests/support/temporary-folder";

test("the migrations arrive at the schema: a model added to it is the only drift", async () => {
  const folder = temporaryFolder();
  cpSync("prisma", folder, { recursive: true });
  appendFileSync(join(folder, "schema/schema.prisma"), "\nmodel Probe {\n  id Int @id\n}\n");

  const drift = await schemaDrift(folder);

  expect(drift.replace(/\s+/g, " ").trim(), "Run `npm run db:migration -- NAME`").toBe(
    '-- CreateTable CREATE TABLE "Probe" ( "id" INTEGER NOT NULL, CONSTRAINT "Probe_pkey" PRIMARY KEY ("id") );',
  );
}, 120_000);
