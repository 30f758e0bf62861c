import type {
  A_Indirection,
  ColumnRef,
  CommonTableExpr,
  DeleteStmt,
  FuncCall,
  InsertStmt,
  JoinExpr,
  Node,
  RangeFunction,
  RangeVar,
  SelectStmt,
  UpdateStmt,
  WithClause,
} from "libpg-query";
import { BOUNDS } from "@/lib/policy/bounds";
import { isObject } from "@/lib/policy/json";
import { Refusal } from "@/lib/policy/refusal";
import { requireColumn, Scope, type Source } from "./scope";
import { BUILT_IN_FIELDS, PLAIN_NODES, PURE_FUNCTIONS } from "./vocabulary";

export type Access = "read" | "write";

/** Is told of each table and function that a statement uses. It answers with the table's column limit, if it has one. */
export type OnUse = (name: string[], access: Access | "call") => Source["limit"];

/** Finds all that one parsed statement reads, writes and calls, or refuses. */
export function walkStatement(statement: unknown, onUse: OnUse): void {
  const explained = isObject(statement) && isObject(statement.ExplainStmt) ? statement.ExplainStmt.query : statement;
  new Walk(onUse).visit(explained, new Scope());
}

function notUnderstood(what: string): Refusal {
  const name = what
    .replace(/Stmt$/, "")
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase();
  return new Refusal(
    `SQL that uses "${name}" is denied. Only plain SELECT, INSERT, UPDATE and DELETE can be judged.`,
    "tables",
  );
}

const textsOf = (nodes: Node[] = []) => nodes.map((node) => ("String" in node ? node.String.sval : undefined));
const targetNames = (nodes: Node[] = []) =>
  nodes.map((node) => ("ResTarget" in node ? node.ResTarget.name : undefined));

class Walk {
  private depth = 0;
  private sourceCount = 0;
  /** `FOR UPDATE` and its kin lock the rows of everything beneath them. */
  private isLocking = false;

  constructor(private readonly onUse: OnUse) {}

  /** The tree wraps each node in an object whose one key, with a capital, is its type. */
  visit(value: unknown, scope: Scope): void {
    if (typeof value !== "object" || value === null) return;
    if (++this.depth > BOUNDS.sqlDepth) throw new Refusal("The SQL is nested too deeply to judge.");
    for (const [key, member] of Object.entries(value)) {
      if (key === "SelectStmt") this.select(member, scope);
      else if (key === "InsertStmt" || key === "UpdateStmt" || key === "DeleteStmt") this.write(key, member, scope);
      else if (key === "ColumnRef") this.column(member, scope);
      else if (key === "FuncCall") this.call(member, scope);
      else if (key === "A_Indirection") this.indirection(member, scope);
      else if (/^[A-Z]/.test(key) && !PLAIN_NODES.has(key)) throw notUnderstood(key);
      else this.visit(member, scope);
    }
    this.depth--;
  }

  private select(statement: SelectStmt, outer: Scope): void {
    const { withClause, fromClause, intoClause, lockingClause, larg, rarg, sortClause = [], ...rest } = statement;
    if (intoClause) throw notUnderstood("select into");
    const wasLocking = this.isLocking;
    this.isLocking ||= lockingClause !== undefined;
    const scope = this.scopeWith(withClause, outer);
    for (const side of [larg, rarg]) if (side) this.visit({ SelectStmt: side }, scope);
    this.from(fromClause, scope);
    this.visit(rest, scope);

    // In ORDER BY, and only there, a bare name means the output column before any table's.
    const outputs = targetNames(statement.targetList);
    for (const order of sortClause) {
      const key = "SortBy" in order ? order.SortBy.node : undefined;
      const [name, ...more] = key && "ColumnRef" in key ? textsOf(key.ColumnRef.fields) : [];
      if (name === undefined || more.length > 0 || !outputs.includes(name)) this.visit(order, scope);
    }
    this.isLocking = wasLocking;
  }

  private write(kind: string, statement: InsertStmt & UpdateStmt & DeleteStmt, outer: Scope): void {
    const { withClause, relation = {}, fromClause, usingClause, selectStmt, onConflictClause, ...rest } = statement;
    const scope = this.scopeWith(withClause, outer);
    this.visit(selectStmt, scope);

    const target = [this.addTable(relation, "write", scope)];
    const onlyAdds = kind === "InsertStmt" && !rest.returningClause && !onConflictClause?.targetList;
    if (!onlyAdds) this.onUse(nameOf(relation), "read");
    if (kind === "InsertStmt" && !rest.cols) requireColumn(target, undefined);
    const { infer, ...onConflict } = onConflictClause ?? {};
    const conflicting = (infer?.indexElems ?? []).map((node) =>
      "IndexElem" in node ? node.IndexElem.name : undefined,
    );
    const assigned = [rest.cols, rest.targetList, onConflictClause?.targetList].flatMap((list) => targetNames(list));
    for (const column of [...assigned, ...conflicting]) requireColumn(target, column);

    this.from(fromClause ?? usingClause, scope);
    this.visit([rest, onConflict, infer?.whereClause], scope);
  }

  /** A common table hides a real one of its name only from what comes after it, unless the list is recursive. */
  private scopeWith(clause: WithClause | undefined, outer: Scope): Scope {
    const scope = new Scope(outer);
    const tables = (clause?.ctes ?? []).map((node) => (node as { CommonTableExpr: CommonTableExpr }).CommonTableExpr);
    if (clause?.recursive) for (const { ctename = "" } of tables) scope.commonTables.add(ctename);
    for (const { ctename = "", ...parts } of tables) {
      this.visit(parts, scope);
      scope.commonTables.add(ctename);
    }
    return scope;
  }

  /** Each item is read before it is added, so it sees just those before it, as a lateral one does. */
  private from(items: (Node | undefined)[] = [], scope: Scope): void {
    for (const item of items) {
      if (item === undefined) continue;
      if ("RangeVar" in item) this.table(item.RangeVar, scope);
      else if ("JoinExpr" in item) this.join(item.JoinExpr, scope);
      else if ("RangeFunction" in item) this.functionRows(item.RangeFunction, scope);
      else if ("RangeSubselect" in item) {
        const { alias, ...parts } = item.RangeSubselect;
        this.visit(parts, scope);
        this.add({ alias: alias?.aliasname ?? "" }, scope);
      } else throw notUnderstood(Object.keys(item).join());
    }
  }

  private table(relation: RangeVar, scope: Scope): void {
    const { schemaname, relname = "", alias } = relation;
    if (!schemaname && scope.isCommonTable(relname)) this.add({ alias: alias?.aliasname ?? relname }, scope);
    else this.addTable(relation, "read", scope);
  }

  private functionRows({ alias, ...parts }: RangeFunction, scope: Scope): void {
    this.visit(parts, scope);
    const [first] = parts.functions?.flatMap((node) => ("List" in node && node.List.items) || []) ?? [];
    const name =
      alias?.aliasname ?? (first && "FuncCall" in first ? textsOf(first.FuncCall.funcname).at(-1) : undefined);
    if (name === undefined) throw notUnderstood("an expression in FROM with no alias");
    const defined = parts.coldeflist?.map((node) => ("ColumnDef" in node ? node.ColumnDef.colname : undefined));
    this.add({ alias: name, namedColumns: defined ?? textsOf(alias?.colnames) }, scope);
  }

  private addTable(relation: RangeVar, access: Access, scope: Scope): Source {
    const { alias, relname = "" } = relation;
    const source = { alias: alias?.aliasname ?? relname, limit: this.onUse(nameOf(relation), access) };
    if (this.isLocking) this.onUse(nameOf(relation), "write");
    // Renaming columns by position would give a hidden one a granted name.
    if (alias?.colnames) requireColumn([source], undefined);
    this.add(source, scope);
    return source;
  }

  private add(source: Source, scope: Scope): void {
    if (++this.sourceCount > BOUNDS.sqlTables) throw new Refusal("The SQL names too many tables to judge.");
    scope.sources.push(source);
  }

  private join({ larg, rarg, isNatural, alias, usingClause, quals }: JoinExpr, scope: Scope): void {
    const before = scope.sources.length;
    this.from([larg, rarg], scope);
    const joined = scope.sources.slice(before);
    if (isNatural || alias) requireColumn(joined, undefined);
    for (const column of textsOf(usingClause)) requireColumn(joined, column);
    this.visit(quals, scope);
  }

  private column({ fields }: ColumnRef, scope: Scope): void {
    const [name, qualifier] = textsOf(fields).reverse();
    scope.checkColumn(qualifier, name);
    if (qualifier && name && scope.mayBeCall(qualifier, name)) this.field(name);
  }

  private indirection(node: A_Indirection, scope: Scope): void {
    this.visit(node, scope);
    for (const name of textsOf(node.indirection)) if (name !== undefined) this.field(name);
  }

  /** To PostgreSQL `(value).name` is `name(value)`, unless the value has such a field, which the text doesn't tell. */
  private field(name: string): void {
    if (!BUILT_IN_FIELDS.has(name) && !PURE_FUNCTIONS.has(name)) this.onUse([name], "call");
  }

  private call({ funcname, ...parts }: FuncCall, scope: Scope): void {
    const name = textsOf(funcname).map(String);
    const isBuiltIn = name.length === 1 || (name.length === 2 && name[0] === "pg_catalog");
    if (!isBuiltIn || !PURE_FUNCTIONS.has(String(name.at(-1)))) this.onUse(name, "call");
    this.visit(parts, scope);
  }
}

function nameOf({ catalogname, schemaname, relname }: RangeVar): string[] {
  return [catalogname, schemaname, relname].filter((part) => part !== undefined);
}
