import { summariseGrant } from "@/lib/policy/grants";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import type { ToolDocument } from "@/lib/policy/schema/tools";
import { tablesOf } from "@/lib/policy/tools/built-in";
import { type Findings, warning } from "./finding";

const TABLES = [
  { table: "read", words: "files it may read" },
  { table: "write", words: "files it may write" },
  { table: "commands", words: "commands" },
  { table: "hosts", words: "hosts" },
  { table: "tables", words: "SQL tables" },
] as const;

export function tablesUsedBy(name: string, ownKinds: object | undefined) {
  const used = tablesOf(name, { kinds: ownKinds as ToolDocument["kinds"] });
  return TABLES.filter(({ table }) => used.includes(table));
}

export function* missingTableFindings(document: PolicyDocument): Findings {
  const reported = new Set<string>();
  for (const [name, tool] of Object.entries(document.tools ?? {})) {
    if (summariseGrant(tool).tiers[0] === "deny") continue;
    for (const { table, words } of tablesUsedBy(name, tool.kinds)) {
      if (document[table] !== undefined || reported.has(table)) continue;
      reported.add(table);
      const message = `${name} is granted, but the policy lists no ${words}, so a call that names one is denied.`;
      yield warning("missing-table", ["tools", name], message, `List them under ${table}.`);
    }
  }
}
