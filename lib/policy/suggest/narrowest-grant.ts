import { compileVerified } from "@/lib/policy/compile";
import type { Call, Tier } from "@/lib/policy/decision";
import { editValue, type PolicyEdit } from "@/lib/policy/editing/edits";
import { type JsonObject, own } from "@/lib/policy/json";
import { readDocument } from "@/lib/policy/reading/document";
import { quote } from "@/lib/policy/refusal";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import type { Guardrails } from "@/lib/policy/schema/guardrails";
import type { ToolDocument } from "@/lib/policy/schema/tools";
import { judge } from "@/lib/policy/tighten";
import { builtInTool } from "@/lib/policy/tools/built-in";
import { guardrailAgainst } from "./guardrail-against";
import { needsOf } from "./needs";
import {
  argumentsOf,
  conditionedArguments,
  describeTool,
  isMasked,
  judgedMask,
  namingArguments,
  type RecordedCall,
  ruleFor,
} from "./tool-grants";

export interface GrantOptions {
  /** The organisation's; the shipped ones when absent. */
  readonly guardrails?: Guardrails | undefined;
  readonly masked?: readonly string[] | undefined;
  /** The catalogue's schema, for a tool that isn't listed yet. */
  readonly input?: JsonObject | undefined;
  /** The tier to grant; low when absent. */
  readonly tier?: Exclude<Tier, "deny"> | undefined;
}

/** `tier` is what the call gets after the edits: what its text doesn't tell may still need approval. */
export type Grant = { ok: true; edits: PolicyEdit[]; tier: Tier } | { ok: false; reason: string };

/** Edits that let a denied call through and little else, checked by the engine. They never touch a restriction. */
export function narrowestGrant(document: PolicyDocument, given: Call, options: GrantOptions = {}): Grant {
  const { guardrails, tier = "low" } = options;
  const call: RecordedCall = { ...given, masked: options.masked };
  const unlisted = describeTool(call.tool, [call], options.input);
  const mask = judgedMask(document, call, unlisted);
  if (mask) return refused(`The log holds ${quote(mask)} only in masked form, and the policy judges that argument.`);

  const policy = compileVerified(document);
  if (judge(policy, call, { guardrails }).tier !== "deny") return refused("This policy doesn't deny the call.");
  const guarded = guardrailAgainst(policy, call, guardrails);
  if (guarded) return refused(`No policy can allow this. ${guarded.reason}`);

  const edits: PolicyEdit[] = [];
  const tool = own(document.tools, call.tool);
  if (tool === undefined) {
    const rule = ruleFor(unlisted, [call], identifyingArguments(call, unlisted), tier);
    const value = rule.when ? { ...unlisted, rules: [rule] } : { ...unlisted, tier };
    edits.push({ op: "set", path: ["tools", call.tool], value });
  } else if (policy.decide(call).rule === `tools.${call.tool}.rules`) {
    const pinned = new Set([...conditionedArguments(call.tool, tool), ...identifyingArguments(call, tool)]);
    edits.push({ op: "append", path: ["tools", call.tool, "rules"], value: ruleFor(tool, [call], [...pinned], tier) });
  }

  const withTool = readDocument(editValue(document, edits));
  if (!withTool.ok) return refused(`No rule can be written for this call. ${withTool.problems[0]?.message}`);
  const { needs } = needsOf(compileVerified(withTool.document), call);
  for (const { table, pattern, isDenied } of new Map(needs.map((need) => [need.table + need.pattern, need])).values()) {
    if (isDenied) edits.push({ op: "append", path: [table, tier], value: pattern });
  }

  const outcome = judge(compileVerified(editValue(document, edits)), call, { guardrails });
  if (outcome.tier !== "deny") return { ok: true, edits, tier: outcome.tier };
  return refused(`No narrow grant would allow this. ${outcome.reason}`);
}

const LONGEST_NAME = 100;

/** Those that pick what is acted on, as against free text. A built-in tool is held in by the tables instead. */
function identifyingArguments(call: RecordedCall, tool: ToolDocument): string[] {
  if (!tool.input && builtInTool(call.tool)) return [];
  const naming = namingArguments(call.tool, tool);
  const identifies = (value: unknown): boolean => {
    if (Array.isArray(value)) return value.length > 0 && value.every(identifies);
    return typeof value === "string" ? value.length <= LONGEST_NAME && !/\s/.test(value) : typeof value !== "object";
  };
  return Object.entries(argumentsOf(call))
    .filter(([name, value]) => /^[^.]+$/.test(name) && identifies(value))
    .map(([name]) => name)
    .filter((name) => !naming.includes(name) && !isMasked(call, name) && !own(tool.require, name)?.equals_context);
}

function refused(reason: string): Grant {
  return { ok: false, reason };
}
