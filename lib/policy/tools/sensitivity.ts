import type { Tables } from "@/lib/policy/layer";
import type { TableName } from "@/lib/policy/schema/tables";
import type { ToolDocument } from "@/lib/policy/schema/tools";
import { tablesOf } from "./built-in";

/** Marked so, or able to reach medium or high. */
export function isSensitive(name: string, tool: ToolDocument, tables: Tables): boolean {
  const { sensitive, tier, rules = [] } = tool;
  return (
    sensitive === true ||
    [tier, ...rules.map((rule) => rule.tier)].some(needsApproval) ||
    tablesOf(name, tool).some((table) => canAsk(tables, table))
  );
}

function canAsk(tables: Tables, name: TableName | "tables"): boolean {
  // Any command line can reach medium, through a variable.
  if (name === "commands") return true;
  if (name === "tables")
    return Object.values(tables.tables ?? {}).some(({ read, write }) => [read, write].some(needsApproval));
  const { medium = [], high = [], otherwise } = tables[name] ?? {};
  return medium.length + high.length > 0 || needsApproval(otherwise);
}

function needsApproval(tier: string | undefined): boolean {
  return tier === "medium" || tier === "high";
}
