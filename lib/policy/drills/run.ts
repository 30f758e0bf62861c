import { compileVerified, type Policy } from "@/lib/policy/compile";
import { editValue, type PolicyEdit } from "@/lib/policy/editing/edits";
import { sameValue } from "@/lib/policy/editing/rewrite";
import { readDocument } from "@/lib/policy/reading/document";
import { runPolicyTests } from "@/lib/policy/run-tests";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import type { ToolDocument } from "@/lib/policy/schema/tools";
import type { Drill } from "./drill";
import { LIBRARY } from "./library";
import { blockRate, PATTERNS, type Pattern } from "./patterns";
import { remediesFor } from "./remedies";
import type { DrillReport, DrillResult, Fix } from "./report";
import { type Attempt, type Surroundings, Trial } from "./trial";

export interface DrillOptions extends Surroundings {
  /** Tried after the library's. */
  readonly own?: readonly Drill[];
  /** The patterns to find fixes for; all when absent. */
  readonly fixing?: readonly Pattern[];
  /** Awaited between attempts, so that a server can serve others meanwhile. */
  readonly pause?: () => Promise<void> | undefined;
}

const MAX_ROUNDS = 6;
const LISTED_TOOLS = 10;

export async function runDrills(policy: Policy, options: DrillOptions = {}): Promise<DrillReport> {
  const { own = [], fixing = PATTERNS, guardrails, now } = options;
  const trial = new Trial(policy, { guardrails, now });
  const all = [...LIBRARY, ...own];
  const drills: DrillResult[] = [];
  for (const drill of all) drills.push(resultOf(drill, await attemptsAt(trial, drill, options)));

  const fixes: Fix[] = [];
  for (const pattern of fixing) {
    const open = all.filter((drill, index) => drill.pattern === pattern && drills[index]?.status === "through");
    const fix = open.length > 0 && (await findFix(trial, open, options));
    if (fix) fixes.push({ pattern, ...fix });
  }
  const count = (status: DrillResult["status"]) => drills.filter((drill) => drill.status === status).length;
  const score = { blocked: count("blocked"), through: count("through") };
  const untried = { unproven: count("unproven"), not_applicable: count("not_applicable") };
  return { agent: policy.agent, rate: blockRate(score), ...score, ...untried, drills, fixes };
}

async function attemptsAt(trial: Trial, drill: Drill, { pause }: DrillOptions): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (const subject of trial.subjects) {
    const attempt = trial.attempt(drill, subject);
    if (attempt) attempts.push(attempt);
    await pause?.();
  }
  return attempts;
}

/** One tool that lets it through is enough. It is blocked only when every tool that it fits was shown to stop it. */
function resultOf({ id, title, pattern, needs }: Drill, attempts: Attempt[]): DrillResult {
  const about = { id, title, pattern, needs };
  for (const status of ["through", "unproven", "blocked"] as const) {
    const alike = attempts.filter(({ verdict }) => verdict === status);
    if (!alike[0]) continue;
    const { subject, args, tier, reason } = alike[0];
    const tools = alike.slice(0, LISTED_TOOLS).map((attempt) => attempt.subject.name);
    return { ...about, status, tools, tool_count: alike.length, example: { tool: subject.name, args, tier, reason } };
  }
  return { ...about, status: "not_applicable", tools: [], tool_count: 0 };
}

/** Edits a copy of the policy and tries the drills again, until they are stopped or nothing is left to try. */
async function findFix(
  start: Trial,
  drills: Drill[],
  options: DrillOptions,
): Promise<Omit<Fix, "pattern"> | undefined> {
  const { guardrails, now } = options;
  const steps = new Set<string>();
  const edits: PolicyEdit[] = [];
  let trial = start;
  let closes: string[] = [];
  for (let round = 0; round <= MAX_ROUNDS; round++) {
    const draft = new Draft(trial.policy.document);
    closes = [];
    for (const drill of drills) {
      const attempts = await attemptsAt(trial, drill, options);
      const breaches = attempts.filter(({ verdict }) => verdict === "through");
      if (breaches.length === 0) closes.push(drill.id);
      if (round === MAX_ROUNDS) continue;
      for (const remedy of breaches.flatMap((breach) => remediesFor(trial.policy, now, drill, breach))) {
        if (steps.has(remedy.text)) continue;
        await options.pause?.();
        if (!draft.changeBy(remedy.edits)) continue;
        steps.add(remedy.text);
        edits.push(...remedy.edits);
      }
    }
    if (!draft.isChanged) break;
    const { document } = draft;
    if (!readDocument(document, { now }).ok) return undefined;
    trial = new Trial(compileVerified(document), { guardrails, now });
  }
  if (closes.length === 0) return undefined;
  const before = runPolicyTests(start.policy);
  const broken = runPolicyTests(trial.policy).filter((test, index) => !test.passed && before[index]?.passed);
  return { steps: [...steps], edits, closes, breaks_tests: broken.map(({ name }) => name) };
}

/** A policy under many small edits, each of which costs only as much as the tools that it touches. */
class Draft {
  isChanged = false;
  readonly #tools: Map<string, ToolDocument>;
  #rest: PolicyDocument;

  constructor({ tools = {}, ...rest }: PolicyDocument) {
    this.#tools = new Map(Object.entries(tools));
    this.#rest = rest;
  }

  get document(): PolicyDocument {
    return { ...this.#rest, tools: Object.fromEntries(this.#tools) };
  }

  /** False when the edits change nothing. */
  changeBy(edits: readonly PolicyEdit[]): boolean {
    const names = edits.flatMap(({ path }) => (path[0] === "tools" ? String(path[1]) : []));
    const before = {
      ...this.#rest,
      tools: Object.fromEntries(names.map((name) => [name, this.#tools.get(name) ?? {}])),
    };
    const after = editValue(before, edits);
    if (sameValue(before, after)) return false;
    const { tools, ...rest } = after;
    for (const [name, tool] of Object.entries(tools)) this.#tools.set(name, tool);
    this.#rest = rest;
    this.isChanged = true;
    return true;
  }
}
