import { quote, Refusal } from "@/lib/policy/refusal";

/** Something that a query selects from. */
export interface Source {
  /** What the query calls it. */
  alias: string;
  /** Present for a table of which only some columns are granted. */
  limit?: { table: string; columns: readonly string[]; rule: string };
  /** Present for a function: the columns that the query gives it. */
  namedColumns?: readonly (string | undefined)[];
}

/** Names that stand for the row being written. */
const ROW_NAMES = new Set(["excluded", "old", "new"]);

/**
 * What one query can see. Without the database's schema nobody can tell which table a bare name belongs to, so it must
 * be granted in every limited table that it could belong to.
 */
export class Scope {
  readonly sources: Source[] = [];
  readonly commonTables = new Set<string>();

  constructor(private readonly outer?: Scope) {}

  isCommonTable(name: string): boolean {
    return this.commonTables.has(name) || Boolean(this.outer?.isCommonTable(name));
  }

  /** `column` is undefined for `*`. */
  checkColumn(qualifier: string | undefined, column: string | undefined): void {
    const visible = qualifier === undefined && column === undefined ? this.sources : this.visible();
    const named = visible.filter(({ alias }) => alias === qualifier && !ROW_NAMES.has(alias));
    const isGuess = named.length === 0;
    // A bare name can also mean a table's whole row.
    if (isGuess)
      requireColumn(
        visible.filter(({ alias }) => alias === column),
        undefined,
      );
    const hint = isGuess && visible.length > 1 ? " If it is another table's, write that table's name before it." : "";
    requireColumn(isGuess ? visible : named, column, hint);
  }

  /** A function may give a plain value, of which `f.name` is `name(f)`. */
  mayBeCall(qualifier: string, name: string): boolean {
    return this.visible().some(
      ({ alias, namedColumns }) => alias === qualifier && namedColumns?.includes(name) === false,
    );
  }

  private visible(): Source[] {
    return [...this.sources, ...(this.outer?.visible() ?? [])];
  }
}

export function requireColumn(sources: readonly Source[], column: string | undefined, hint = ""): void {
  for (const { limit } of sources) {
    if (!limit || (column !== undefined && limit.columns.includes(column))) continue;
    const what = column === undefined ? "Using whole rows" : `The column ${quote(column)}`;
    throw new Refusal(
      `${what} of ${limit.table} is denied. Name only these columns: ${limit.columns.join(", ")}.${hint}`,
      limit.rule,
    );
  }
}
