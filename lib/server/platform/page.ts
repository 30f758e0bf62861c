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
