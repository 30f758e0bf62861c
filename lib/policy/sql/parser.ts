import { BOUNDS } from "@/lib/policy/bounds";
import { count, quoteCommand, Refusal } from "@/lib/policy/refusal";

type Parse = (sql: string) => { stmts?: { stmt?: unknown }[] };

// PostgreSQL's parser is WebAssembly that loads asynchronously, and deciding can't wait. See ./load-parser.
let parse: Parse | undefined;

export function setSqlParser(parser: Parse): void {
  parse = parser;
}

export function hasSqlParser(): boolean {
  return parse !== undefined;
}

/** The syntax tree of each statement. */
export function parseStatements(sql: string): unknown[] {
  if (!parse) throw new Refusal("SQL can't be judged yet: the host program must `await loadSqlParser()` first.");
  if (sql.length > BOUNDS.sqlCharacters)
    throw new Refusal(`The SQL is over ${count(BOUNDS.sqlCharacters)} characters.`);
  // The parser would stop reading at a NUL.
  if (sql.includes("\0") || !sql.isWellFormed()) throw new Refusal("The SQL holds NUL or broken Unicode.");
  let statements: unknown[];
  try {
    statements = sql.trim() === "" ? [] : (parse(sql).stmts ?? []).map(({ stmt }) => stmt);
  } catch (error) {
    throw new Refusal(`The SQL can't be parsed: ${quoteCommand((error as Error).message)}.`);
  }
  if (statements.length === 0) throw new Refusal("The SQL holds no statement.");
  return statements;
}
