import type { ToolDefinition, ToolDetail, ToolSummary, Triage } from "@/lib/contracts/catalogue";
import { canonicalJson } from "@/lib/ledger/canonical";
import { sha256 } from "@/lib/ledger/digest";
import { suggestKinds } from "@/lib/policy/import/kinds";
import { storable, type Transaction } from "@/lib/server/platform/database";
import type { CatalogueTool, Prisma } from "@/lib/server/platform/generated/client";

/** Every change to the catalogue holds this lock. */
export const CATALOGUE_LOCK = "catalogue";

export const WITHOUT_DEFINITIONS = { accepted: true, pending: true } as const;

export function digestOf(value: unknown): string {
  return sha256(canonicalJson(value));
}

export function definitionIn(column: string | null): ToolDefinition | null {
  return column === null ? null : JSON.parse(column);
}

export function summaryOf({ description = "" }: ToolDefinition): string {
  return storable(
    description
      .replace(/[ \r\n\t]+/g, " ")
      .trim()
      .slice(0, 200),
  );
}

export function kindsSuggestedFor(name: string, { input, read_only }: ToolDefinition) {
  return suggestKinds({ name: name.slice(name.indexOf("/") + 1), input, readOnly: read_only });
}

export function presentSummary(row: Omit<CatalogueTool, "accepted" | "pending">): ToolSummary {
  const { name, summary, group, sensitive, acceptedDigest, pendingDigest: digest, pendingBy: by, pendingAt } = row;
  const waiting = digest && by && pendingAt && { digest, by, reported: !!row.pendingKey, at: pendingAt.toISOString() };
  const settled = acceptedDigest ? "accepted" : "rejected";
  return {
    name,
    summary,
    state: waiting ? (acceptedDigest ? "changed" : "new") : settled,
    waiting: waiting || null,
    kinds: JSON.parse(row.kinds),
    kinds_confirmed: row.kindsConfirmed,
    group,
    sensitive,
    triage: row.triage as Triage | null,
  };
}

export function presentDetail(row: CatalogueTool): ToolDetail {
  const pending = definitionIn(row.pending);
  return {
    ...presentSummary(row),
    ...(pending && !row.accepted && !row.kindsConfirmed && { kinds: kindsSuggestedFor(row.name, pending) }),
    accepted: definitionIn(row.accepted),
    accepted_by: row.acceptedBy,
    pending,
  };
}

/** For an audit event, which names a few and counts the rest. */
export function namesText(names: readonly string[]): string {
  const rest = names.length - 50;
  return names.slice(0, 50).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

const SAVED_AT_ONCE = 200;

/** Adds or replaces whole rows, under the catalogue's lock. An update for each takes many times as long. */
export async function saveTools(tx: Transaction, rows: Prisma.CatalogueToolCreateManyInput[]): Promise<void> {
  for (let from = 0; from < rows.length; from += SAVED_AT_ONCE) {
    const data = rows.slice(from, from + SAVED_AT_ONCE);
    await tx.catalogueTool.deleteMany({ where: { name: { in: data.map(({ name }) => name) } } });
    await tx.catalogueTool.createMany({ data });
  }
}
