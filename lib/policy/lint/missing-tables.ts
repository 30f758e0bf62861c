import { summariseGrant } from "@/lib/policy/grants";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import { builtInTool } from "@/lib/policy/tools/built-in";
import { type Findings, warning } from "./finding";

const TABLES = [
  { table: "read", words: "files it may read", kinds: ["read", "search", "glob", "files", "moved"] },
  { table: "write", words: "files it may write", kinds: ["write", "patch", "moved"] },
  { table: "commands", words: "commands", kinds: ["command", "argv"] },
  { table: "hosts", words: "hosts", kinds: ["url", "prose"] },
  { table: "tables", words: "SQL tables", kinds: ["sql"] },
] as const;

/** The tables that a tool's calls must pass too. */
export function tablesUsedBy(name: string, ownKinds: object | undefined) {
  const used = Object.values({ ...builtInTool(name)?.kinds, ...ownKinds });
  return TABLES.filter(({ kinds }) => kinds.some((kind) => used.includes(kind)));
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
