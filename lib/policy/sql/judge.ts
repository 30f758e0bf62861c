import { entryAt } from "@/lib/policy/entry";
import type { Inquiry } from "@/lib/policy/inquiry";
import { own } from "@/lib/policy/json";
import { Refusal } from "@/lib/policy/refusal";
import type { SqlTables } from "@/lib/policy/schema/sql-tables";
import { parseStatements } from "./parser";
import { type OnUse, walkStatement } from "./statement";

export function judgeSql(inquiry: Inquiry, sql: string): void {
  const layer = inquiry.layers.find(({ sqlTables }) => sqlTables !== undefined);
  const tables = layer?.sqlTables;
  // Only a policy speaks of tables, so there is nothing here for guardrails or a scope to tighten.
  if (!layer || !tables) return;
  if (Object.keys(tables).length === 0) throw new Refusal("SQL is denied: the policy grants no tables.", "tables");

  const onUse: OnUse = (parts, use) => {
    const name = keyOf(parts) + (use === "call" ? "()" : "");
    const grant = own(tables, name);
    const access = use === "call" ? accessOfFunction(grant) : use;
    const tier = grant?.[access];
    const entry = tier
      ? entryAt(tier, `tables.${name}.${access}`, name)
      : entryAt("deny", grant ? `tables.${name}` : "tables");
    if (inquiry.wants(entry)) inquiry.addEntry(use === "call" ? "function" : `table_${access}`, name, entry, layer);
    return grant?.columns && { table: name, columns: grant.columns, rule: `tables.${name}.columns` };
  };
  for (const statement of parseStatements(sql)) walkStatement(statement, onUse);
}

/** Whether the SQL, which the policy has allowed, may change anything. */
export function mayWrite(tables: SqlTables | undefined, sql: string): boolean {
  let writes = false;
  const onUse: OnUse = (parts, use) => {
    writes ||= (use === "call" ? accessOfFunction(own(tables, `${keyOf(parts)}()`)) : use) === "write";
    return undefined;
  };
  for (const statement of parseStatements(sql)) walkStatement(statement, onUse);
  return writes;
}

function accessOfFunction(grant: SqlTables[string] | undefined) {
  return grant?.write ? "write" : "read";
}

/** `public` goes without saying. A dot or bracket inside a quoted name is escaped, so it can't pass for another's. */
function keyOf(parts: string[]): string {
  const names = parts.map((part) => (/[.()]/.test(part) ? JSON.stringify(part) : part));
  return (names.length === 2 && names[0] === "public" ? names.slice(1) : names).join(".");
}
