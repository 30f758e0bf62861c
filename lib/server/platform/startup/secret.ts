import { createHmac, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OperatorError } from "@/lib/server/platform/operator-error";
import { withConnection } from "@/lib/server/platform/postgres/connect";
import type { Settings } from "@/lib/server/platform/settings";

export const secretFile = (folder: string) => join(folder, "secret");

const fingerprintOf = (secret: string) => createHmac("sha256", secret).update("gatehouse installation").digest("hex");

export function readSecret(folder: string): string | undefined {
  return (existsSync(secretFile(folder)) && readFileSync(secretFile(folder), "utf8").trim()) || undefined;
}

export function writeSecret(folder: string, secret: string): string {
  const draft = `${secretFile(folder)}.new`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${secret}\n`, { mode: 0o600, flush: true });
  renameSync(draft, secretFile(folder));
  return secret;
}

/** The secret that belongs to this database. A new database takes the one that is set, or else gets a new one. */
export function secretFor(databaseUrl: string, { secret: setting, dataFolder }: Settings): Promise<string> {
  return withConnection(databaseUrl, async (client) => {
    // Replicas that start together take turns.
    await client.query("BEGIN; LOCK TABLE installation IN EXCLUSIVE MODE");
    const { rows } = await client.query<{ secret_fingerprint: string }>("SELECT secret_fingerprint FROM installation");
    const known = setting ?? readSecret(dataFolder);

    if (!rows[0]) {
      const secret = known ?? writeSecret(dataFolder, randomBytes(32).toString("hex"));
      await client.query("INSERT INTO installation (id, secret_fingerprint) VALUES (1, $1)", [fingerprintOf(secret)]);
      await client.query("COMMIT");
      return secret;
    }
    if (!known) {
      throw new OperatorError(
        `This database was set up with a secret that is missing here. Set GATEHOUSE_SECRET to it, or put back ${secretFile(dataFolder)}.`,
      );
    }
    if (fingerprintOf(known) !== rows[0].secret_fingerprint) {
      throw new OperatorError(
        `${setting ? "GATEHOUSE_SECRET" : secretFile(dataFolder)} is not the secret that this database was set up with. Use the original one.`,
      );
    }
    return known;
  });
}
