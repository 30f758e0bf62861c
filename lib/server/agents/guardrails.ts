import type { GuardrailsInForce } from "@/lib/contracts/environments";
import { canonicalJson } from "@/lib/ledger/canonical";
import { barringFolders, DEFAULT_GUARDRAILS, type Guardrails } from "@/lib/policy";
import { lock, type Transaction } from "@/lib/server/platform/database";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import type { Platform } from "@/lib/server/services";

export async function readGuardrails(db: Transaction): Promise<GuardrailsInForce> {
  const row = await db.guardrailRevision.findFirst({ orderBy: { revision: "desc" } });
  if (!row) return { guardrails: DEFAULT_GUARDRAILS, revision: 0, updated_by: null, updated_at: null };
  const { document, revision, author, createdAt } = row;
  return { guardrails: JSON.parse(document), revision, updated_by: author, updated_at: createdAt.toISOString() };
}

/** The stored guardrails, and a bar on the server's own data folder, which holds its secret. */
export async function enforcedGuardrails({ db, dataFolder }: Platform): Promise<Guardrails> {
  return barringFolders((await readGuardrails(db)).guardrails, dataFolder ? [dataFolder] : []);
}

export const replaceGuardrails: Handler<"PUT /api/v1/guardrails"> = (services, { person, body }) =>
  services.change(async ({ tx, recordAction, announce }) => {
    await lock(tx, "guardrails");
    const current = await readGuardrails(tx);
    if (body.revision !== current.revision) {
      const who = current.updated_by ?? "Someone";
      throw new Problem("conflict", `${who} changed the guardrails after you last read them, so nothing was saved.`);
    }
    const revision = current.revision + 1;
    await tx.guardrailRevision.create({
      data: { revision, document: canonicalJson(body.guardrails), author: person.email },
    });

    const [before, after] = [entriesOf(current.guardrails), entriesOf(body.guardrails)];
    const added = [...after].filter((entry) => !before.has(entry));
    const removed = [...before].filter((entry) => !after.has(entry));
    recordAction(person, "guardrails.change", { detail: { revision, added, removed } });
    announce("agents");
    return readGuardrails(tx);
  });

function entriesOf(guardrails: Guardrails): Set<string> {
  const entries = Object.entries(guardrails).flatMap(([table, tiers]) =>
    Object.entries(tiers).flatMap(([tier, patterns]) => [patterns].flat().map((text) => `${table}.${tier}: ${text}`)),
  );
  return new Set(entries);
}
