import { found } from "./http/problem";

/** Makes a page from rows fetched with `take: limit + 1`: the extra row tells that there is a next one. */
export function pageOf<Row, Item>(
  rows: Row[],
  limit: number,
  present: (row: Row) => Item,
  cursor: (row: Row) => string,
) {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit).map(present), next: last ? cursor(last) : null };
}

export function wholeList<Item>(items: Item[]) {
  return { items, next: null };
}

/** The rows past a cursor's, in the order of a time and then the id. Prisma's own cursor skips a row if it has changed. */
export function pastCursor<Field extends string>(
  field: Field,
  row: (Record<Field, Date> & { id: string }) | null,
  way: "gt" | "lt",
) {
  const { id, [field]: time } = found(row, "such cursor");
  return { [field]: { [`${way}e`]: time }, OR: [{ [field]: { [way]: time } }, { id: { [way]: id } }] };
}

/** A page ends early, with a `next`, once it holds this much. */
export const PAGE_BYTES = 8_000_000;

/** SQL for the sum of `size` over the rows before this one. PostgreSQL knows a text's length without reading it. */
export function bytesBefore(size: string, order: string): string {
  return `coalesce(sum(${size}) OVER (ORDER BY ${order} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)`;
}
