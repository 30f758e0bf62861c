import { durationMs, sizeBytes } from "@/lib/policy/duration";
import { sameValue } from "@/lib/policy/editing/rewrite";
import { VERDICT_WORDS } from "@/lib/policy/inquiry";
import { own } from "@/lib/policy/json";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import type { ToolDocument } from "@/lib/policy/schema/tools";
import { builtInTool } from "@/lib/policy/tools/built-in";
import { argumentNames } from "@/lib/policy/tools/declared";
import { isSensitive } from "@/lib/policy/tools/sensitivity";
import { type Changes, type Direction, directionOf, directionOfCeiling, keysOf } from "./change";
import { describeConditions } from "./condition-logic";
import { requireChanges, ruleChanges, rulesOf, whenClause } from "./rules";
import { settingChanges } from "./settings";

type Tools = Record<string, ToolDocument> | undefined;

const RULES_SHOWN = 4;
const TOOLS_SHOWN = 10;

export function* toolChanges(before: Tools, after: Tools): Changes {
  for (const name of keysOf(before, after)) {
    const [old, current] = [own(before, name), own(after, name)];
    const path = ["tools", name];
    const grants = rulesOf(name, current ?? old ?? {}).some(({ tier }) => tier !== "deny");
    if (old && current) yield* changesWithin(name, old, current);
    else if (current) yield { direction: grants ? "wider" : "neutral", text: describeNew(name, current), path };
    else yield { direction: grants ? "narrower" : "neutral", text: `${name} is removed, and so is denied.`, path };
  }
}

/** A tool is sensitive for being able to ask, so denying what it asked about frees the calls that it allows. */
export function* sensitivityChanges(before: PolicyDocument, after: PolicyDocument): Changes {
  const freed = Object.entries(after.tools ?? {}).flatMap(([name, tool]) => {
    const old = own(before.tools, name);
    if (!old || old.sensitive || !isSensitive(name, old, before) || isSensitive(name, tool, after)) return [];
    return [old, tool].every((one) => rulesOf(name, one).some(({ tier }) => tier === "low")) ? name : [];
  });
  if (freed[0] === undefined) return;
  const names = freed.slice(0, TOOLS_SHOWN).join(", ");
  const more = freed.length > TOOLS_SHOWN ? ` and ${freed.length - TOOLS_SHOWN} more` : "";
  const text = `No longer sensitive, so neither flagged content nor the breaker's level 2 holds them back: ${names}${more}.`;
  yield { direction: "wider", text, path: ["tools", freed[0]] };
}

function describeNew(name: string, tool: ToolDocument): string {
  const rules = rulesOf(name, tool).map((rule) => VERDICT_WORDS[rule.tier] + whenClause(rule));
  const shown = rules.slice(0, RULES_SHOWN);
  if (rules.length > RULES_SHOWN) shown.push(`has ${rules.length - RULES_SHOWN} more rules`);
  const required = describeConditions(tool.require);
  return [
    `${name} is added: it ${shown.join("; it ") || VERDICT_WORDS.deny}.`,
    ...(required ? [`It requires that ${required}.`] : []),
    ...(tool.extra_args === "allow" ? ["It accepts any extra argument."] : []),
  ].join(" ");
}

function* changesWithin(name: string, before: ToolDocument, after: ToolDocument): Changes {
  yield* ruleChanges(name, before, after);
  for (const key of keysOf(before, after) as (keyof ToolDocument)[]) {
    if (key === "tier" || key === "rules" || sameValue(before[key], after[key])) continue;
    const path = ["tools", name, key];
    if (key === "require") yield* requireChanges(name, before.require, after.require);
    else if (key === "kinds") yield* kindChanges(name, before.kinds, after.kinds);
    else {
      const known = describeKey(name, key, before, after);
      if (known) yield { direction: known[0], text: known[1], path };
      else yield* settingChanges(path, before[key], after[key]);
    }
  }
}

function* kindChanges(name: string, before: ToolDocument["kinds"], after: ToolDocument["kinds"]): Changes {
  for (const argument of keysOf(before, after)) {
    const [old, current] = [own(before, argument), own(after, argument)];
    if (old === current) continue;
    const text = current
      ? `The argument ${argument} of ${name} is judged as ${current}${old ? `, not as ${old}` : ""}.`
      : `The argument ${argument} of ${name} is no longer judged as ${old}.`;
    // A built-in tool has kinds of its own, which this one may replace.
    const loosens = old !== undefined || builtInTool(name) !== undefined;
    yield { direction: directionOf(loosens, current !== undefined), text, path: ["tools", name, "kinds", argument] };
  }
}

function describeKey(
  name: string,
  key: keyof ToolDocument,
  before: ToolDocument,
  after: ToolDocument,
): [Direction, string] | undefined {
  switch (key) {
    case "description":
    case "group":
      return ["neutral", `The ${key} of ${name} changes.`];
    case "input":
      return describeInput(name, before, after);
    case "after": {
      if (!after.after) return ["wider", `${name} no longer has to follow ${before.after?.tool}.`];
      const same = after.after.same?.length ? ` with the same ${after.after.same.join(", ")}` : "";
      return [before.after ? "mixed" : "narrower", `${name} runs only after ${after.after.tool}${same}.`];
    }
    case "extra_args":
      if (after.extra_args === "allow") return ["wider", `${name} accepts any extra argument, unchecked.`];
      return [before.extra_args === "allow" ? "narrower" : "neutral", `${name} refuses extra arguments.`];
    case "sensitive":
      if (after.sensitive) return ["narrower", `${name} is marked sensitive.`];
      return [before.sensitive ? "wider" : "neutral", `${name} is not marked sensitive.`];
    case "returns": {
      const shows = (tool: ToolDocument, other: ToolDocument) =>
        other.returns !== undefined && !tool.returns?.every((field) => other.returns?.includes(field));
      const fields = after.returns ? `only ${after.returns.join(", ") || "an empty result"}` : "every field";
      return [directionOf(shows(after, before), shows(before, after)), `From ${name}, the model sees ${fields}.`];
    }
    case "output":
      return [
        directionOf(before.output !== undefined, after.output !== undefined),
        after.output ? `Results of ${name} must fit a new schema.` : `Results of ${name} are no longer checked.`,
      ];
    case "timeout": {
      const [old, current] = [before.timeout ?? "30s", after.timeout ?? "30s"];
      return [directionOfCeiling(durationMs(old), durationMs(current)), `${name} may run for ${current}, not ${old}.`];
    }
    case "max_output": {
      const [old, current] = [before.max_output ?? "1MB", after.max_output ?? "1MB"];
      return [directionOfCeiling(sizeBytes(old), sizeBytes(current)), `${name} may return ${current}, not ${old}.`];
    }
    default:
      return undefined;
  }
}

/** Whether one schema admits all that another does is too hard to tell, so any change may be wider. */
function describeInput(name: string, before: ToolDocument, after: ToolDocument): [Direction, string] {
  const [old, current] = [argumentNames(before.input ?? {}), argumentNames(after.input ?? {})];
  const gained = [...current].filter((argument) => !old.has(argument));
  const lost = [...old].filter((argument) => !current.has(argument));
  const details = [
    ...(gained.length > 0 ? [`it gains ${gained.join(", ")}`] : []),
    ...(lost.length > 0 ? [`it loses ${lost.join(", ")}`] : []),
  ].join("; ");
  const onlyGains = before.input !== undefined && gained.length > 0 && lost.length === 0;
  return [onlyGains ? "wider" : "mixed", `The input schema of ${name} changes${details && `: ${details}`}.`];
}
