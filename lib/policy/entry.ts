import { RANK, TIERS, type Tier } from "./decision";
import type { TableDocument } from "./schema/tables";

/** A table's answer: the pattern that matched or, without one, what the table does with everything else. */
export interface Entry {
  readonly tier: Tier;
  readonly rank: number;
  readonly rule: string;
  readonly pattern: string | undefined;
}

export function entryAt(tier: Tier, rule: string, pattern?: string): Entry {
  return { tier, rank: RANK[tier], rule, pattern };
}

export function strictest(first: Entry | undefined, second: Entry | undefined): Entry | undefined {
  return first === undefined || (second !== undefined && second.rank > first.rank) ? second : first;
}

/** A table's patterns, and its answer for the rest: none if the table only tightens. */
export interface Listing {
  readonly entries: readonly (Entry & { readonly pattern: string })[];
  readonly fallback: Entry | undefined;
}

export function listingOf(table: TableDocument, rule: string, onlyTightens: boolean): Listing {
  const entries = TIERS.flatMap((tier) =>
    (table[tier] ?? []).map((pattern, index) => entryAt(tier, `${rule}.${tier}[${index}]`, pattern)),
  ) as Listing["entries"];
  if (table.otherwise) return { entries, fallback: entryAt(table.otherwise, `${rule}.otherwise`) };
  return { entries, fallback: onlyTightens ? undefined : entryAt("deny", rule) };
}

export function appendTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
