import { PROGRAMS } from "@/lib/policy/commands/programs";
import { compileVerified } from "@/lib/policy/compile";
import { PATTERN_TABLES, type PatternTable, patternLogic } from "@/lib/policy/diff/pattern-logic";
import { rulesOf } from "@/lib/policy/diff/rules";
import { appendTo } from "@/lib/policy/entry";
import { type JsonObject, listOf, own } from "@/lib/policy/json";
import { runsAnything } from "@/lib/policy/lint/tables";
import { readDocument } from "@/lib/policy/reading/document";
import { quote } from "@/lib/policy/refusal";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import type { Guardrails } from "@/lib/policy/schema/guardrails";
import type { ToolDocument } from "@/lib/policy/schema/tools";
import { judge } from "@/lib/policy/tighten";
import { guardrailAgainst } from "./guardrail-against";
import { commandPattern, type Need, needsOf } from "./needs";
import { argumentsOf, conditionedArguments, describeTool, judgedMask, type RecordedCall, ruleFor } from "./tool-grants";

export interface LeastPrivilegeOptions {
  readonly guardrails?: Guardrails | undefined;
  /** The catalogue's schemas, for tools that aren't listed yet. */
  readonly inputs?: Record<string, JsonObject> | undefined;
}

export interface LeastPrivilege {
  readonly document: PolicyDocument;
  /** Observed calls that the new policy denies, or that can't be judged from the log. */
  readonly refused: { tool: string; reason: string; count: number }[];
}

/** Keeps every restriction, drops the grants that no call used, and adds what the calls needed. */
export function leastPrivilegePolicy(
  { observe_until, ...start }: PolicyDocument,
  observed: readonly RecordedCall[],
  { guardrails, inputs }: LeastPrivilegeOptions = {},
): LeastPrivilege {
  const repeats = new Map<string, RecordedCall[]>();
  for (const call of observed)
    appendTo(repeats, JSON.stringify([call.tool, call.args, call.context, call.masked]), call);
  const distinct = [...repeats.values()].map(([call]) => call as RecordedCall);
  const original = compileVerified(start);
  // The policy's own tests say what must keep working.
  const tested = (start.tests ?? []).filter(({ expect }) => !listOf(expect).includes("deny"));
  const calls: RecordedCall[] = [
    ...distinct.filter((call) => !guardrailAgainst(original, call, guardrails)),
    ...tested,
  ];

  const withTools = { ...start, tools: toolsFor(start, calls, inputs) };
  const maskOf = (call: RecordedCall) => judgedMask(withTools, call, {});
  const document = withTables(
    withTools,
    calls.filter((call) => !maskOf(call)),
  );

  const policy = compileVerified(document);
  const refused = new Map<string, LeastPrivilege["refused"][number]>();
  for (const same of repeats.values()) {
    const call = same[0] as RecordedCall;
    const mask = maskOf(call);
    const decision = judge(policy, call, { guardrails });
    if (!mask && decision.tier !== "deny") continue;
    const reason = mask ? `The log holds ${quote(mask)} only in masked form.` : decision.reason;
    const count = (refused.get(call.tool + reason)?.count ?? 0) + same.length;
    refused.set(call.tool + reason, { tool: call.tool, reason, count });
  }
  return { document, refused: [...refused.values()].sort((a, b) => b.count - a.count) };
}

function toolsFor(document: PolicyDocument, calls: RecordedCall[], inputs: LeastPrivilegeOptions["inputs"]) {
  const byTool = new Map<string, RecordedCall[]>();
  for (const call of calls) appendTo(byTool, call.tool, call);
  const scoped = Object.values(document.tasks ?? {}).flatMap(({ scope }) => scope?.tools ?? []);
  const mustBeListed = new Set([
    ...Object.values(document.budgets ?? {}).flatMap(({ tools }) => tools),
    ...Object.values(document.tools ?? {}).map(({ after }) => after?.tool),
  ]);
  const tools = new Map<string, ToolDocument>();
  for (const [name, tool] of Object.entries(document.tools ?? {})) {
    const { rules: _rules, ...ungranted } = tool;
    if (byTool.has(name) || scoped.includes(name) || rulesOf(name, tool).every(({ tier }) => tier === "deny"))
      tools.set(name, tool);
    else if (mustBeListed.has(name)) tools.set(name, { ...ungranted, tier: "deny" });
  }
  const policy = compileVerified(document);
  for (const [name, made] of byTool) {
    const listed = tools.get(name);
    const unmatched = made.filter(
      (call) => policy.decide(call).rule === `tools.${name}.rules` && !judgedMask(document, call, {}),
    );
    if (listed && unmatched.length === 0) continue;
    const tool: ToolDocument = listed
      ? {
          ...listed,
          rules: [...(listed.rules ?? []), ruleFor(listed, unmatched, conditionedArguments(name, listed), "low")],
        }
      : newTool(name, made, own(inputs, name));
    if (readDocument({ agent: document.agent, tools: { [name]: tool } }).ok) tools.set(name, tool);
  }
  return Object.fromEntries(tools);
}

/** An argument that always repeated the caller's context, such as the tenant, is tied to it. */
function newTool(name: string, calls: RecordedCall[], input: JsonObject | undefined): ToolDocument {
  const described = describeTool(name, calls, input);
  const tied = Object.keys(calls[0]?.context ?? {}).filter((key) =>
    calls.every((call) => typeof call.context?.[key] === "string" && own(argumentsOf(call), key) === call.context[key]),
  );
  const require = Object.fromEntries(tied.map((key) => [key, { equals_context: key, if_absent: false }]));
  return { ...described, ...(tied.length > 0 && described.input && { require }), tier: "low" };
}

function withTables(document: PolicyDocument, calls: RecordedCall[]): PolicyDocument {
  const before = compileVerified(document);
  const used = new Set(calls.flatMap((call) => before.inspect(call).findings.map(({ rule }) => rule)));
  const result = { ...document };
  for (const table of PATTERN_TABLES) {
    const isKept = (pattern: string, index: number) =>
      used.has(`${table}.low[${index}]`) &&
      !/^\/?\*+(?::\*)?$/.test(pattern) &&
      !(table === "commands" && runsAnything(pattern));
    result[table] = { ...document[table], low: document[table]?.low?.filter(isKept) ?? [] };
  }
  const stripped = compileVerified({ ...result });
  const needs = calls.flatMap((call) => {
    const { needs, findings } = needsOf(stripped, call);
    // A call that a deny stops anyway earns no grant for its other parts.
    const isBarred = findings.some(
      ({ kind, tier, rule }) => tier === "deny" && (kind === "tool" || rule?.includes(".deny[")),
    );
    if (isBarred) return [];
    const asked = needsOf(before, call).needs.filter(({ isDenied }) => !isDenied);
    return needs.filter(
      (need) => !asked.some(({ table, pattern }) => table === need.table && pattern === need.pattern),
    );
  });
  for (const table of PATTERN_TABLES) {
    const { low: kept = [], ...rest } = result[table] ?? {};
    const low = [
      ...kept,
      ...generalise(
        table,
        needs.filter((need) => need.table === table),
      ),
    ];
    result[table] = low.length > 0 ? { low, ...rest } : rest;
    if (Object.keys(result[table]).length === 0) delete result[table];
  }
  return result;
}

/** This many different files in a folder, or uses of a subcommand, make one pattern. */
const FAMILY_SIZE = 3;

function generalise(table: PatternTable, needs: Need[]): string[] {
  const families = new Map<string, string[]>();
  for (const need of new Map(needs.map((need) => [need.pattern, need])).values())
    appendTo(families, familyOf(need) ?? need.pattern, need.pattern);
  const patterns = [...families].flatMap(([family, members]) => (members.length >= FAMILY_SIZE ? [family] : members));
  const { covers } = patternLogic(table);
  const wide = patterns.filter((pattern) => /(?:^|\/)\*\*$| \*$/.test(pattern));
  return [...new Set(patterns)]
    .filter((pattern) => !wide.some((other) => other !== pattern && covers(other, pattern)))
    .sort();
}

function familyOf({ table, pattern, command }: Need): string | undefined {
  if (table === "hosts") return undefined;
  if (!command) return /[^/~]\/[^/*]+$/.test(pattern) ? pattern.replace(/[^/]+$/, "*") : undefined;
  const [program = "", next = ""] = command.words;
  // Without a subcommand, only a program whose operands the engine judges can take any.
  const isJudged = program !== "git" && (own(PROGRAMS, program) !== undefined || /^(?:cd|echo|find)$/.test(program));
  if (!isJudged && !/^\w[\w:./-]*$/.test(next)) return undefined;
  const words = command.words.slice(0, isJudged ? 1 : /^(?:run|exec)$/.test(next) ? 3 : 2);
  const family = commandPattern({ variables: command.variables, words });
  return family && !runsAnything(`${family} *`) ? `${family} *` : undefined;
}
