import type { Tier } from "@/lib/policy/decision";
import { isPattern, type PatternTable } from "@/lib/policy/diff/pattern-logic";
import { own } from "@/lib/policy/json";
import { quote } from "@/lib/policy/refusal";
import { BUILT_IN_TOOLS, namesIn } from "@/lib/policy/tools/built-in";
import type { Gathered, Remark } from "./gathered";
import { EVERY_FILE, grantedByClaude, hasForeignSyntax, restrictedByClaude } from "./path-patterns";

export const EDITORS = ["Edit", "MultiEdit", "Write", "NotebookEdit"];
const READERS = ["Read", "Glob", "Grep", "LS"];
const EVERYTHING: Record<PatternTable, string> = { read: "**", write: "**", commands: "*", hosts: "*" };
const RENAMED: Record<string, string> = { KillBash: "KillShell" };
const LONGEST_RULE = 2000;

export function tableOf(tool: string): PatternTable | undefined {
  if (EDITORS.includes(tool)) return "write";
  if (READERS.includes(tool)) return "read";
  return own<PatternTable>({ Bash: "commands", WebFetch: "hosts" }, tool);
}

/** The tools that a rule on this one also speaks of. */
function familyOf(tool: string): string[] {
  if (tool === "Agent" || tool === "Task") return ["Agent", "Task"];
  return own({ Edit: EDITORS, Read: READERS }, tool) ?? [tool];
}

export interface Rule {
  readonly text: string;
  /** As Gatehouse names it; it may hold a `*`. */
  readonly tool: string;
  /** Undefined for a rule on every use of the tool. */
  readonly specifier: string | undefined;
}

/** `Tool` or `Tool(specifier)`. Undefined for anything else. */
export function parseRule(text: string): Rule | undefined {
  const [, written, inside] = (text.length <= LONGEST_RULE && /^([^()]+)(?:\((.*)\))?$/s.exec(text.trim())) || [];
  if (written === undefined) return undefined;
  const name = written.trim().replace(/\s+/g, "_");
  const [, server, tool = "*"] = /^mcp__(.+?)(?:__(.+))?$/.exec(name) ?? [];
  const specifier = inside?.trim() === "*" ? undefined : inside?.trim();
  return { text, tool: server ? `${server}/${tool}` : (own(RENAMED, name) ?? name), specifier };
}

/** Whatever can't be carried over exactly is granted less. */
export function allow(gathered: Gathered, rule: Rule, remark: Remark): void {
  const { tool, specifier = "", text } = rule;
  const table = tableOf(tool);
  const granted = grantedBy(rule, table);
  if ("whyNot" in granted) {
    remark(`${quote(text)} is left out: ${granted.whyNot}.`);
    return;
  }
  const tools = tool === "Edit" ? EDITORS : [tool];
  for (const name of tools) gathered.grants.push({ name, tier: "low", remark });
  if (table) gathered.patterns.push({ table, pattern: granted.pattern, tier: "low", tools, remark });
  if (table !== "commands" && /^\/[^/]/.test(specifier)) remark(`${quote(text)} is taken to start at the workspace.`);
}

function grantedBy(
  { tool, specifier }: Rule,
  table: PatternTable | undefined,
): { pattern: string } | { whyNot: string } {
  if (/^[^/]*\*/.test(tool)) return { whyNot: "Claude Code grants nothing by a wildcard that names no server" };
  if (specifier === undefined) return { pattern: table ? EVERYTHING[table] : "" };
  if (table === undefined) return { whyNot: `a policy can't hold ${tool} to that, and all of it would be more` };
  let pattern: string | undefined;
  if (table === "commands") pattern = commandPattern(specifier);
  else if (table === "hosts") pattern = hostOf(specifier);
  else if (tool === "Read" || tool === "Edit") pattern = grantedByClaude(specifier);
  else return { whyNot: `Claude Code consults a path only on Read and Edit, never on ${tool}` };
  if (pattern && isPattern(table, pattern)) return { pattern };
  return { whyNot: table === "commands" ? "it is not one simple command" : "no pattern matches just that" };
}

/** Whatever can't be carried over exactly is restricted more. */
export function restrict(gathered: Gathered, rule: Rule, tier: "medium" | "deny", remark: Remark): void {
  const { tool, specifier, text } = rule;
  const table = tableOf(tool);
  const outcome = tier === "deny" ? "is denied" : "needs approval";
  const list = (patterns: string[], at: Tier = tier) => {
    for (const pattern of patterns)
      if (table) gathered.patterns.push({ table, pattern, tier: at, tools: familyOf(tool), remark });
    if (at === "medium") gathered.grants.push({ name: tool, tier: table ? "low" : "medium", remark });
  };
  const limitAll = () => gathered.limits.push(...familyOf(tool).map((name) => ({ name, tier, remark })));
  // A restriction that had to grow can't also grant.
  const grown = (patterns: string[]) => {
    remark(`${quote(text)} has no exact pattern, so all of ${patterns.join(" and ")} is denied.`);
    list(patterns, "deny");
  };

  if (specifier === undefined) {
    limitAll();
    if (tier === "medium" && !tool.includes("*")) list([table ? EVERYTHING[table] : ""]);
    else if (tool === "Edit" && tier === "deny") list(EVERY_FILE);
    return;
  }
  const parameter = /^([\w-]+)\s*:/.exec(specifier)?.[1] ?? "";
  const isOnParameter = namesIn(own(BUILT_IN_TOOLS, tool)?.others).includes(parameter) && !specifier.endsWith(":*");
  if (table === undefined || specifier === "" || isOnParameter || (table === "hosts" && parameter !== "domain")) {
    remark(`${quote(text)} can't be carried over, so every use of ${tool} ${outcome}.`);
    limitAll();
  } else if (table === "commands") {
    const pattern = /\$|\*./.test(specifier.replace(/\*+$/, "*")) ? undefined : commandPattern(specifier);
    if (pattern && isPattern(table, pattern)) list([pattern]);
    else {
      remark(`${quote(text)} is no word-by-word pattern, so any command line that holds such text ${outcome}.`);
      gathered.lineLimits.push({ matches: lineSearch(specifier), tier });
    }
  } else if (table === "hosts") {
    const host = hostOf(specifier) ?? "";
    const suffix = host.replace(/^.*\*[^.]*/, "*");
    if (isPattern(table, host)) list([host]);
    else grown([isPattern(table, suffix) ? suffix : "*"]);
  } else if (specifier.startsWith("!")) {
    remark(`${quote(text)} is left out: a restriction has no exceptions, so those files stay restricted.`);
  } else {
    const patterns = restrictedByClaude(specifier);
    if (hasForeignSyntax(specifier) || patterns === EVERY_FILE) grown(patterns);
    else list(patterns);
  }
}

function hostOf(specifier: string): string | undefined {
  return /^domain\s*:\s*(\S+)$/.exec(specifier)?.[1];
}

const KEYWORD = /^(?:for|while|until|do|done|if|then|elif|else|fi|case|esac|select|function|[({!])(?:\s|$)/;

function spaced(specifier: string): string {
  return specifier.replace(/:\*$/, " *").replace(/\*+/g, "*").trim();
}

/** There a `*` is any text; here it stays within a word, but for a last one, which is any further words or none. */
function commandPattern(specifier: string): string | undefined {
  const text = spaced(specifier);
  if (KEYWORD.test(text) || text.includes("\n")) return undefined;
  if (!text.endsWith("*")) return text;
  const isOnlyWildcard = specifier.split("*").length === 2;
  return isOnlyWildcard && /(?:^|\s)\*$/.test(text) ? text.replace(/\s+\*$/, " *") : `${text} *`;
}

/** Unanchored, so that it finds the text in any command of a line. */
function lineSearch(specifier: string): string {
  const text = spaced(specifier).replace(/\s*\*$/, "");
  const source = text
    .replace(/[\\^$.+?()[\]{}|]/g, "\\$&")
    .replace(/\s+/g, "\\s+")
    .replaceAll("*", ".*");
  return `(?s)${/^\w/.test(text) ? "\\b" : ""}${source}`;
}
