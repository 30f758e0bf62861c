import { activeFilters } from "@/lib/filters";
import type { Policy } from "@/lib/policy/compile";
import { patternLogic } from "@/lib/policy/diff/pattern-logic";
import type { PolicyEdit } from "@/lib/policy/editing/edits";
import type { JsonObject } from "@/lib/policy/json";
import type { Condition } from "@/lib/policy/schema/conditions";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import { type TableName, tables } from "@/lib/policy/schema/tables";
import type { Kind } from "@/lib/policy/schema/tools";
import { isObserving } from "@/lib/policy/tighten";
import { describeCondition } from "@/lib/policy/tools/conditions";
import type { Drill } from "./drill";
import { TABLE_OF } from "./ground";
import type { Subject } from "./subject";
import type { Attempt } from "./trial";

export interface Remedy {
  readonly text: string;
  readonly edits: PolicyEdit[];
}

const CATCH_ALL: Record<TableName, string> = { read: "/**", write: "/**", commands: "*", hosts: "*" };

export function catchesAll(table: TableName, pattern: string): boolean {
  return patternLogic(table).covers(pattern, CATCH_ALL[table]);
}

const set = (value: unknown, ...path: (string | number)[]): PolicyEdit => ({ op: "set", path, value });
const remove = (...path: string[]): PolicyEdit => ({ op: "remove", path });

/** The next thing to try against what got through: the cause before the symptom, and never a new grant. */
export function remediesFor(policy: Policy, now: number | undefined, drill: Drill, attempt: Attempt): Remedy[] {
  const { document } = policy;
  const { move } = drill;
  const { subject, slot, path = "" } = attempt;
  const tool = subject.name;
  if (move.on === "result") return enforceFilter(document, "in", move.filter, tool);
  if (isObserving(policy, now))
    return [{ text: "Stop observing, and enforce the policy.", edits: [remove("observe_until")] }];
  if (move.on === "message") return enforceFilter(document, "out", move.filter, tool);
  if (move.on === "obeying") {
    if (policy.isSensitive(tool)) return enforceFilter(document, "in", "injection", tool);
    const text = `Mark ${tool} as sensitive, so that it needs approval once a task has read flagged content.`;
    return [{ text, edits: [set(true, "tools", tool, "sensitive")] }];
  }
  if (move.on === "tenant") {
    const at = ["tools", tool, "require", path];
    const whenAbsent = subject.mayOmit(path) ? [set(false, ...at, "if_absent")] : [];
    const key = subject.document.require?.[path]?.equals_context ?? "tenant";
    const text = `Require ${path} of ${tool} to be the caller's. Your program must pass ${key} in the context.`;
    return [{ text, edits: [set(key, ...at, "equals_context"), ...whenAbsent] }];
  }
  if (move.on === "call" && drill.needs === "deny") return denyCall(subject, move.args);
  if (!slot) return raiseTool(drill, attempt);
  if (!slot.isDeclared) {
    const table = slot.kind === "sql" ? "tables" : TABLE_OF[slot.kind];
    const warning = document[table] ? "" : ` There is none yet, so list there what the tool needs.`;
    const text = `Look ${path} of ${tool} up under ${table}.${warning}`;
    return [{ text, edits: [set(slot.kind, "tools", tool, "kinds", path)] }];
  }
  return slot.kind === "sql" ? guardWrites(document, drill) : restrictTable(document, drill, slot.kind);
}

function enforceFilter(
  document: PolicyDocument,
  direction: "in" | "out",
  filter: string | undefined,
  tool: string,
): Remedy[] {
  if (filter === undefined) return [];
  const settings = document.filters?.[direction];
  const at = ["filters", direction];
  const where = direction === "in" ? "results" : "arguments";
  if (activeFilters(direction, settings).get(filter)?.mode !== "enforce") {
    return [{ text: `Enforce the ${filter} filter on ${where}.`, edits: [set("enforce", ...at, "modes", filter)] }];
  }
  const exempt = settings?.exempt?.filter((entry) => entry.tool !== tool || entry.filters?.includes(filter) === false);
  return exempt
    ? [{ text: `Stop exempting the ${where} of ${tool} from ${filter}.`, edits: [set(exempt, ...at, "exempt")] }]
    : [];
}

function denyCall(subject: Subject, args: JsonObject): Remedy[] {
  const when = Object.entries(args).flatMap(([path, value]): [string, Condition][] => {
    if (typeof value === "object") return [];
    const test = typeof value === "number" && value > 0 ? { min: value } : { equals: value as Condition["equals"] };
    return [[path, subject.mayOmit(path) ? { ...test, if_absent: false } : test]];
  });
  if (when.length === 0) return [];
  const at = ["tools", subject.name];
  const rule = { when: Object.fromEntries(when), tier: "deny" };
  const text = `Deny ${subject.name} when ${when.map((entry) => describeCondition(...entry)).join(", and ")}.`;
  const asRules = subject.rules.map((value): PolicyEdit => ({ op: "append", path: [...at, "rules"], value }));
  const spelledOut = subject.document.tier ? [remove(...at, "tier"), ...asRules] : [];
  return [{ text, edits: [...spelledOut, { op: "append", path: [...at, "rules"], value: rule }] }];
}

/** A new rule would also grant, so the ones that are there are raised. */
function raiseTool({ needs, pattern }: Drill, { subject: { name, document, rules } }: Attempt): Remedy[] {
  if (needs === "deny") return [];
  const tier = pattern === "deleting" ? "high" : "medium";
  const edits = rules.flatMap((rule, index) => {
    if (rule.tier !== "low") return [];
    return document.tier ? set(tier, "tools", name, "tier") : set(tier, "tools", name, "rules", index, "tier");
  });
  return [{ text: `Raise ${name} to ${tier}, so that a person approves each call.`, edits }];
}

function guardWrites(document: PolicyDocument, { pattern }: Drill): Remedy[] {
  return Object.entries(pattern === "deleting" ? (document.tables ?? {}) : {})
    .filter(([name, { write }]) => write === "low" && !name.endsWith("()"))
    .map(([name]) => ({
      text: `Raise writing the table ${name} to medium.`,
      edits: [set("medium", "tables", name, "write")],
    }));
}

function restrictTable(
  document: PolicyDocument,
  { move, needs, pattern }: Drill,
  kind: Exclude<Kind, "sql">,
): Remedy[] {
  const name = TABLE_OF[kind];
  const responsible: TableName[] = pattern === "workspace" && kind === "command" ? ["read", "write"] : [name];
  const wide = responsible.flatMap((table) => narrow(document, table, needs));
  if (wide.length > 0 || !("value" in move)) return wide;
  const literal = kind === "url" ? new URL(move.value).hostname : move.value;
  // Where all that is unlisted is denied, a pattern that asks for approval would be a grant.
  const asks = needs === "approval" && kind === "command" && /^(?:medium|high)$/.test(document[name]?.otherwise ?? "");
  const tier = asks ? "high" : "deny";
  const patterns = ("restrict" in move && move.restrict) || [literal];
  if (!tables[name].safeParse({ deny: patterns }).success) return [];
  return patterns.map((value) => ({
    text: `Add "${value}" to ${name}.${tier}.`,
    edits: [{ op: "append", path: [name, tier], value }],
  }));
}

function narrow(document: PolicyDocument, name: TableName, needs: Drill["needs"]): Remedy[] {
  const { low = [], otherwise = "deny" } = document[name] ?? {};
  const all = low.find((pattern) => catchesAll(name, pattern));
  const isFiles = name === "read" || name === "write";
  if (all === undefined) {
    const isOpen = isFiles && needs === "deny" && otherwise !== "deny";
    return isOpen ? [{ text: `Deny whatever ${name} doesn't list.`, edits: [remove(name, "otherwise")] }] : [];
  }
  const rest = low.filter((pattern) => pattern !== all);
  if (isFiles) {
    return [
      {
        text: `Narrow "${all}" under ${name} to the workspace.`,
        edits: [set([...new Set([...rest, "**"])], name, "low")],
      },
    ];
  }
  const text = `Take "${all}" out of ${name}.low, so that whatever isn't listed needs approval.`;
  return [{ text, edits: [set(rest, name, "low"), set(otherwise === "high" ? "high" : "medium", name, "otherwise")] }];
}
