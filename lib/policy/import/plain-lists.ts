import { isPattern, type PatternTable } from "@/lib/policy/diff/pattern-logic";
import { quote } from "@/lib/policy/refusal";
import type { Reading } from "./gathered";
import type { PlacedText } from "./json-file";
import { ImportError } from "./notes";
import { blockedByFnmatch, EVERY_FILE, hasForeignSyntax } from "./path-patterns";

const TOOL_OF: Record<PatternTable, string> = {
  read: "read_file",
  write: "write_file",
  commands: "run_command",
  hosts: "http_request",
};

/** A hand-written list of what is allowed: these, through Gatehouse's own tool, and no others. */
export function allowOnly({ gathered, at }: Reading, table: PatternTable, entries: readonly PlacedText[]): void {
  const patterns: string[] = [];
  for (const { text, line } of entries) {
    const remark = at(line);
    if (!isPattern(table, text) || (table !== "commands" && hasForeignSyntax(text))) {
      remark(`${quote(text)} is left out: no pattern under ${table} matches just that.`);
      continue;
    }
    patterns.push(text);
    gathered.patterns.push({ table, pattern: text, tier: "low", remark });
    gathered.grants.push({ name: TOOL_OF[table], tier: "low", remark });
  }
  gathered.closedLists.push({ table, patterns });
}

export function block({ gathered, at }: Reading, table: PatternTable, entries: readonly PlacedText[]): void {
  for (const { text, line } of entries.filter(({ text }) => text !== "")) {
    const remark = at(line);
    const isPath = table === "read" || table === "write";
    const patterns = isPath ? blockedByFnmatch(text) : [table === "hosts" ? text : `${text.replace(/ \*$/, "")} *`];
    if (!patterns.every((pattern) => isPattern(table, pattern))) {
      throw new ImportError(`${quote(text)} is not a pattern for ${table}, so nobody can tell what it blocks.`, line);
    }
    if (patterns === EVERY_FILE || (isPath && hasForeignSyntax(text)))
      remark(`${quote(text)} has no exact pattern, so all of ${patterns.join(" and ")} is denied.`);
    for (const pattern of patterns) gathered.patterns.push({ table, pattern, tier: "deny", remark });
  }
}
