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
const PAGE_BYTES = 8_000_000;

/**
 * SQL to follow `FROM`: the start of `rows` in this order, as much as a page may weigh. `more` says that another row
 * followed this one. PostgreSQL knows a text's length without reading it.
 */
export function withinPage(rows: string, order: string, { size = "octet_length(body)", bytes = PAGE_BYTES } = {}) {
  return `(SELECT *, lead(true, 1, false) OVER earlier AS more, coalesce(sum(${size}) OVER earlier, 0) AS before
           FROM (${rows}) chosen WINDOW earlier AS (ORDER BY ${order} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)) sized
          WHERE before < ${bytes} ORDER BY ${order.replace(/^|, /g, "$&sized.")}`;
}
