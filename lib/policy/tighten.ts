import { denialFor, type Inspection, type Policy } from "./compile";
import { type Call, type Decision, decisionAt, stricterOf, type Tier } from "./decision";
import type { Disk } from "./disk";
import { type Entry, listingOf, strictest } from "./entry";
import { DEFAULT_GUARDRAILS } from "./guardrails";
import { type Finding, VERDICT_WORDS } from "./inquiry";
import { own } from "./json";
import { Layer } from "./layer";
import { quote } from "./refusal";
import type { Guardrails } from "./schema/guardrails";
import type { TaskScope } from "./schema/tasks";
import { wildcard } from "./wildcard";

/** What the runtime or the server knows around a call. Guardrails and scopes are compiled once for each object. */
export interface Facts {
  /** Milliseconds since 1970. Without it, `observe_until` is ignored and the policy is enforced. */
  readonly now?: number | undefined;
  /** The organisation's guardrails; DEFAULT_GUARDRAILS when absent, and none when `{}`. */
  readonly guardrails?: Guardrails | undefined;
  /** A name from the policy's `tasks`. */
  readonly taskType?: string | undefined;
  /** The task's own scope, from the host program. */
  readonly scope?: TaskScope | undefined;
  readonly minTier?: Tier | undefined;
  /** The task has read flagged content. */
  readonly flagged?: boolean | undefined;
  /** The tool has `after`, and the task has made no matching call. */
  readonly unprepared?: boolean | undefined;
  readonly breakerLevel?: number | undefined;
  /** The answer of a limit or a budget that has been passed. */
  readonly exceeded?: Decision | undefined;
  readonly disk?: Disk | undefined;
}

/** While a policy only observes, `observed` is what it would have decided. */
export type Judgement = Decision & { readonly observed?: Decision };

const OBSERVING = decisionAt("low", "The policy only observes for now, so the call is allowed.", "observe_until");

/** Both steps: the policy's decision, tightened by the facts. Never throws. */
export function judge(policy: Policy, call: Call, facts: Facts): Judgement {
  return judgeInto(undefined, policy, call, facts);
}

/** `judge`, with each thing that the policy, the guardrails and the task's scope said. */
export function explain(policy: Policy, call: Call, facts: Facts): Inspection & { readonly decision: Judgement } {
  const findings: Finding[] = [];
  return { decision: judgeInto(findings, policy, call, facts), findings };
}

/** The second step alone. It can only make `decision` stricter, unless the policy is still observing. */
export function tighten(policy: Policy, call: Call, decision: Decision, facts: Facts): Judgement {
  try {
    const named = policy.decideTargets(tighteningLayers(policy, facts), call, facts.disk);
    return conclude(policy, call, raise(decision, named), facts);
  } catch (error) {
    return denialFor(error);
  }
}

export function isObserving(policy: Policy, now: number | undefined): boolean {
  const until = policy.document.observe_until;
  return until !== undefined && now !== undefined && now < Date.parse(until);
}

function judgeInto(findings: Finding[] | undefined, policy: Policy, call: Call, facts: Facts): Judgement {
  try {
    const layers = [...policy.layers, ...tighteningLayers(policy, facts)];
    return conclude(policy, call, policy.decideUnder(layers, call, facts.disk, findings), facts);
  } catch (error) {
    return denialFor(error);
  }
}

function conclude(policy: Policy, call: Call, decision: Decision, facts: Facts): Judgement {
  const halt = haltOf(policy, call.tool, facts);
  const imposed = halt ?? imposedOn(call.tool, facts);
  const enforced = halt ?? raise(raise(decision, policyFactsOn(policy, call.tool, facts)), imposed);
  if (!isObserving(policy, facts.now)) return enforced;
  // Only the policy's own say is suspended: what the organisation, a person or the host program said still acts.
  const named = policy.decideTargets(outsideLayers(facts), call, facts.disk);
  return { ...raise(raise(OBSERVING, imposed), named), observed: enforced };
}

function raise(decision: Decision, other: Decision | undefined): Decision {
  return other === undefined ? decision : stricterOf(decision, other);
}

/** These come before any other reason, as no change of arguments will help. */
function haltOf(policy: Policy, tool: string, { breakerLevel = 0 }: Facts) {
  if (breakerLevel >= 3) {
    return decisionAt("deny", "The breaker has taken all of this agent's tools away. Tell an operator.", "breaker");
  }
  if (breakerLevel >= 2 && policy.isSensitive(tool)) {
    return decisionAt("deny", "The breaker has disabled this agent's sensitive tools. Tell an operator.", "breaker");
  }
  return undefined;
}

function imposedOn(tool: string, { guardrails = DEFAULT_GUARDRAILS, scope, minTier }: Facts): Decision | undefined {
  if (scope?.tools && !scope.tools.includes(tool)) return outOfScope(tool, "scope.tools");
  const entry = compiledGuardrails(guardrails).entryForTool(tool);
  const guarded =
    entry &&
    decisionAt(entry.tier, `Calling ${quote(tool)} ${VERDICT_WORDS[entry.tier]} under ${GUARDRAILS}.`, entry.rule);
  if (minTier === undefined) return guarded;
  if (!Object.hasOwn(VERDICT_WORDS, minTier)) return decisionAt("deny", "The least tier is not a tier.", "min_tier");
  return raise(decisionAt(minTier, `The call ${VERDICT_WORDS[minTier]}, as its caller asked.`, "min_tier"), guarded);
}

function policyFactsOn(
  policy: Policy,
  tool: string,
  { taskType, flagged, exceeded, unprepared }: Facts,
): Decision | undefined {
  if (unprepared) {
    const { tool: prepare, same = [] } = own(policy.document.tools, tool)?.after ?? {};
    const matching = same.length > 0 ? ` with the same ${same.join(", ")}` : "";
    return decisionAt("deny", `Call ${prepare}${matching} first: ${tool} only runs after it.`, `tools.${tool}.after`);
  }
  let decision = exceeded;
  if (flagged && policy.isSensitive(tool)) {
    const reason = "The task has read flagged content, so its sensitive calls need approval.";
    decision = raise(decisionAt("medium", reason, "flagged"), decision);
  }
  if (taskType === undefined) return decision;
  const task = own(policy.document.tasks, taskType);
  if (task === undefined) return decisionAt("deny", `The policy has no task type ${quote(taskType)}.`, "tasks");
  if (task.scope?.tools && !task.scope.tools.includes(tool)) return outOfScope(tool, `tasks.${taskType}.scope.tools`);
  if (task.min_tier === undefined) return decision;
  const reason = `Every call in a task of type ${taskType} ${VERDICT_WORDS[task.min_tier]}.`;
  return raise(decisionAt(task.min_tier, reason, `tasks.${taskType}.min_tier`), decision);
}

function outOfScope(tool: string, rule: string): Decision {
  return decisionAt("deny", `Calling ${quote(tool)} is denied: it is outside ${TASK_SCOPE}.`, rule);
}

const GUARDRAILS = "the organisation's guardrails";
const TASK_SCOPE = "this task's scope";

interface CompiledGuardrails {
  readonly layers: readonly Layer[];
  entryForTool(tool: string): Entry | undefined;
}

const guardrailsCompiled = new WeakMap<Guardrails, CompiledGuardrails>();
const scopesCompiled = new WeakMap<TaskScope, Layer>();

function compiledGuardrails(guardrails: Guardrails): CompiledGuardrails {
  const known = guardrailsCompiled.get(guardrails);
  if (known) return known;
  const { read, write, commands, hosts, tools = {} } = guardrails;
  const patterns = listingOf(tools, "guardrails.tools", true).entries.map((entry) => ({
    entry,
    matches: wildcard(entry.pattern),
  }));
  const compiled: CompiledGuardrails = {
    layers:
      (read ?? write ?? commands ?? hosts) ? [new Layer(guardrails, "guardrails", GUARDRAILS, "guardrails.")] : [],
    entryForTool(tool) {
      let found: Entry | undefined;
      for (const { entry, matches } of patterns) if (matches(tool)) found = strictest(found, entry);
      return found;
    },
  };
  guardrailsCompiled.set(guardrails, compiled);
  return compiled;
}

function scopeLayer(scope: TaskScope, rulePrefix: string): Layer {
  const layer = scopesCompiled.get(scope) ?? new Layer(scope, "scope", TASK_SCOPE, rulePrefix);
  scopesCompiled.set(scope, layer);
  return layer;
}

function outsideLayers({ guardrails = DEFAULT_GUARDRAILS, scope }: Facts): readonly Layer[] {
  const { layers } = compiledGuardrails(guardrails);
  return scope ? [...layers, scopeLayer(scope, "scope.")] : layers;
}

export function tighteningLayers(policy: Policy, facts: Facts): readonly Layer[] {
  const layers = outsideLayers(facts);
  const scope = facts.taskType === undefined ? undefined : own(policy.document.tasks, facts.taskType)?.scope;
  return scope ? [...layers, scopeLayer(scope, `tasks.${facts.taskType}.scope.`)] : layers;
}
