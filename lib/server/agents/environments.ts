import type { Transaction } from "@/lib/server/platform/database";
import { Problem } from "@/lib/server/platform/http/problem";

/** Environments are never made by naming them, or a misspelt one would look published. */
export async function requireEnvironment(db: Transaction, name: string): Promise<void> {
  const names = (await db.environment.findMany({ orderBy: { name: "asc" } })).map((environment) => environment.name);
  if (!names.includes(name)) {
    throw new Problem("unprocessable", `There is no environment "${name}". There are: ${names.join(", ")}.`);
  }
}
