import { BOUNDS } from "@/lib/policy/bounds";
import { count, quoteCommand, Refusal } from "@/lib/policy/refusal";
import { parseSql } from "./libpg";

/** The syntax tree of each statement. */
export function parseStatements(sql: string): unknown[] {
  if (sql.length > BOUNDS.sqlCharacters)
    throw new Refusal(`The SQL is over ${count(BOUNDS.sqlCharacters)} characters.`);
  // The parser would stop reading at a NUL.
  if (sql.includes("\0") || !sql.isWellFormed()) throw new Refusal("The SQL holds NUL or broken Unicode.");
  let statements: unknown[];
  try {
    statements = sql.trim() === "" ? [] : (parseSql(sql).stmts ?? []).map(({ stmt }) => stmt);
  } catch (error) {
    if (error instanceof RangeError) throw new Refusal("The SQL is nested too deeply to judge.");
    throw new Refusal(`The SQL can't be parsed: ${quoteCommand((error as Error).message)}.`);
  }
  if (statements.length === 0) throw new Refusal("The SQL holds no statement.");
  return statements;
}
