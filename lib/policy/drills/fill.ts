import { type CallContext, RANK } from "@/lib/policy/decision";
import { type JsonObject, own } from "@/lib/policy/json";
import type { Condition } from "@/lib/policy/schema/conditions";
import type { RuleDocument } from "@/lib/policy/schema/tools";
import { type Ground, pathLike, urlLike } from "./ground";
import { numbersAround, samplesOf, suits, textsMatching } from "./samples";
import { type Subject, textFor, valueAt } from "./subject";

export interface Filling {
  readonly args: JsonObject;
  readonly context: CallContext;
}

const MAX_RULES = 25;
const MAX_CANDIDATES = 200;

/**
 * Ordinary calls of a tool, one for each rule that grants, which leave the arguments in `taken` to the drill. Each passes
 * the conditions on all the others, so that only the drill's own part can be why it is stopped.
 */
export function fillings(ground: Ground, subject: Subject, taken: readonly string[]): Filling[] {
  const granting = subject.rules.filter(({ tier }) => tier !== "deny").sort((a, b) => RANK[a.tier] - RANK[b.tier]);
  const rules: RuleDocument[] = granting.length > 0 ? granting.slice(0, MAX_RULES) : [{ tier: "deny" }];
  const distinct = new Map<string, Filling>();
  for (const rule of rules) {
    const filling = fillFor(ground, subject, rule, taken);
    if (filling) distinct.set(JSON.stringify(filling), filling);
  }
  return [...distinct.values()];
}

function fillFor(ground: Ground, subject: Subject, rule: RuleDocument, taken: readonly string[]): Filling | undefined {
  const isTaken = (path: string) => taken.some((part) => path === part || path.startsWith(`${part}.`));
  let args = subject.leastArguments();
  const context = { ...ground.context };
  const given = subject.paths.filter((path) => valueAt(args, path) === undefined && isRequired(subject, path));
  const named = subject.slots.filter(({ path }) => !subject.document.input || valueAt(args, path) !== undefined);
  for (const path of new Set([...given, ...named.map((slot) => slot.path), ...subject.conditions.keys()])) {
    const ordinary = ordinaryValues(ground, subject, path, rule);
    if (ordinary.length === 0 && !isTaken(path)) return undefined;
    const [value] = ordinary;
    if (ordinary.length > 0) args = subject.with(args, path, value);
    for (const { equals_context: key } of subject.conditions.get(path) ?? [])
      if (key) context[key] ??= value ?? "drill";
  }
  const isDeniedAnyway = subject.rules.some(
    ({ tier, when = {} }) =>
      tier === "deny" &&
      Object.keys(when).length > 0 &&
      Object.entries(when).every(([path, condition]) => !isTaken(path) && ground.holds(condition, valueAt(args, path))),
  );
  return isDeniedAnyway ? undefined : { args, context };
}

function isRequired({ document }: Subject, path: string): boolean {
  return Array.isArray(document.input?.required) && document.input.required.includes(path);
}

/** Values that pass `require` and the rule, those that the fewest stricter rules catch first. Undefined leaves it out. */
export function ordinaryValues(ground: Ground, subject: Subject, path: string, rule?: RuleDocument): unknown[] {
  const conditions = subject.conditions.get(path) ?? [];
  const musts = [own(subject.document.require, path) ?? [], own(rule?.when, path) ?? []].flat();
  const slot = subject.slots.find((candidate) => candidate.path === path);
  // What is moved must be writable too, which is the rarer grant.
  const kind = slot?.builtInKind === "moved" ? "write" : slot?.kind;
  const { shape } = subject.shapeAt(path);
  const tested = (ground.policy.document.tests ?? []).filter(({ tool }) => tool === subject.name);
  const candidates = new Set([
    ...musts.flatMap(valuesNamedBy),
    ...(slot && kind ? ground.usualValues(kind).map((value) => textFor(slot, value)) : []),
    ...samplesOf(subject.input, shape),
    ...numbersAround(conditions.flatMap(({ min, max, above, below }) => [min, max, above, below])),
    ...tested.map(({ args }) => valueAt(args, path)).filter((value) => value !== undefined),
    ...conditions.flatMap(valuesNamedBy),
  ]);
  const fitting = [...candidates].slice(0, MAX_CANDIDATES).filter((value) => suits(shape, value));
  const passing = (isRequired(subject, path) ? fitting : [...fitting, undefined]).filter(
    (value) =>
      musts.every((condition) => ground.holds(condition, value)) &&
      conditions.every((condition) => ground.holds(condition, value) !== undefined),
  );
  // Where a table grants nothing, the tool is of no use whatever it is given, and that is the policy's doing.
  const judged = slot?.isDeclared && slot.builtInKind !== "patch" && kind && ground.grants(kind).length > 0 && kind;
  const stricter = subject.rules
    .filter(({ tier }) => RANK[tier] > RANK[rule?.tier ?? "low"])
    .flatMap(({ when }) => own(when, path) ?? []);
  return passing
    .map((value) => ({ value, tier: judged ? ground.tierOf(judged, value) : "low" }))
    .filter(({ tier }) => tier !== "deny")
    .map(({ value, tier }) => ({
      value,
      cost: RANK[tier] + stricter.filter((condition) => ground.holds(condition, value)).length,
    }))
    .sort((a, b) => a.cost - b.cost)
    .map(({ value }) => value);
}

function valuesNamedBy({ equals, one_of = [], prefix, glob = [], host = [], matches }: Condition): unknown[] {
  return [
    ...(equals === undefined ? one_of : [equals]),
    ...(prefix === undefined ? [] : [`${prefix}sample`, prefix]),
    ...glob.map(pathLike),
    ...host.map(urlLike),
    ...(matches === undefined ? [] : textsMatching(matches).flatMap((text) => [text, `drill${text}`])),
  ];
}
