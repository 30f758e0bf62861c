import { CommandTable } from "./commands/table";
import { type Listing, listingOf } from "./entry";
import { HostTable } from "./hosts/table";
import { PathTable } from "./paths/table";
import type { SqlTables } from "./schema/sql-tables";
import type { TableDocument, TableName } from "./schema/tables";

export type Tables = Partial<Record<TableName, TableDocument>> & { tables?: SqlTables };

/**
 * - `policy`: whatever isn't granted is denied.
 * - `scope`: the same, but only in the tables that it has.
 * - `guardrails`: whatever isn't named is left alone.
 */
type Role = "policy" | "scope" | "guardrails";

/** One set of tables that a call must pass. Each is compiled when a call first needs it; null where there is none. */
export class Layer {
  private readTable: PathTable | null | undefined = undefined;
  private writeTable: PathTable | null | undefined = undefined;
  private commandTable: CommandTable | null | undefined = undefined;
  private hostTable: HostTable | null | undefined = undefined;

  constructor(
    private readonly tables: Tables,
    private readonly role: Role,
    /** Who is speaking, in a reason. */
    readonly owner: string,
    private readonly rulePrefix = "",
  ) {}

  get read(): PathTable | null {
    if (this.readTable === undefined) this.readTable = this.compile("read", PathTable);
    return this.readTable;
  }

  get write(): PathTable | null {
    if (this.writeTable === undefined) this.writeTable = this.compile("write", PathTable);
    return this.writeTable;
  }

  get commands(): CommandTable | null {
    if (this.commandTable === undefined) this.commandTable = this.compile("commands", CommandTable);
    return this.commandTable;
  }

  get hosts(): HostTable | null {
    if (this.hostTable === undefined) this.hostTable = this.compile("hosts", HostTable);
    return this.hostTable;
  }

  get sqlTables(): SqlTables | undefined {
    return this.role === "policy" ? (this.tables.tables ?? {}) : undefined;
  }

  /** The table's rule, if nothing at all could pass it. */
  closedRule(name: TableName): string | undefined {
    const table = this.tableNamed(name);
    if (table === undefined || (this.role === "guardrails" && !table.otherwise)) return undefined;
    const grants = table.low?.length || table.medium?.length || table.high?.length;
    return grants || (table.otherwise ?? "deny") !== "deny" ? undefined : this.rulePrefix + name;
  }

  private tableNamed(name: TableName): TableDocument | undefined {
    return this.tables[name] ?? (this.role === "policy" ? {} : undefined);
  }

  private compile<Table>(name: TableName, Compiled: new (listing: Listing) => Table): Table | null {
    const table = this.tableNamed(name);
    return table ? new Compiled(listingOf(table, this.rulePrefix + name, this.role === "guardrails")) : null;
  }
}
