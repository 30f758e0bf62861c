import { type Decision, decisionAt, type Tier } from "@/lib/policy/decision";
import { durationMs } from "@/lib/policy/duration";
import { isObject, own } from "@/lib/policy/json";
import type { PolicyDocument } from "@/lib/policy/schema/document";

/** The field of a caller that has a count of its own. */
export type Per = "agent" | "user" | "tenant" | "runtime" | "request_id";

/** A sum over a window that all of an agent's runtimes share: a limit on calls, or a budget. */
export interface Meter {
  readonly rule: string;
  readonly per: Per;
  readonly windowMs: number;
  /** Every tool when absent. */
  readonly tools?: readonly string[];
  /** The argument to add up. Each call counts as one when absent. */
  readonly sum?: string;
  /** The strictest first. */
  readonly steps: readonly { readonly above: number; readonly decision: Decision }[];
}

const DAY_MS = durationMs("1d");

export const CALL_LIMITS = {
  calls_per_task: { windowMs: DAY_MS, words: "calls in one task is reached. Finish the task." },
  calls_per_day: { windowMs: DAY_MS, words: "calls a day is reached. Tell an operator." },
  calls_per_minute: { windowMs: 60_000, words: "calls a minute is reached. Slow down." },
};

export function limitReached(key: string, limit: number | string, words: string): Decision {
  return decisionAt("deny", `The limit of ${limit} ${words}`, `limits.${key}`);
}

const CONSEQUENCES: [Exclude<Tier, "low">, string][] = [
  ["deny", "so it is denied"],
  ["high", "so it needs an approver's written reason"],
  ["medium", "so it needs approval"],
];

const known = new WeakMap<PolicyDocument, readonly Meter[]>();

/** Only what the policy spells out. The default ceilings are each process's own affair. */
export function metersOf(document: PolicyDocument): readonly Meter[] {
  let meters = known.get(document);
  if (!meters) {
    meters = [...limitMeters(document), ...budgetMeters(document)];
    known.set(document, meters);
  }
  return meters;
}

function* limitMeters({ limits }: PolicyDocument): Generator<Meter> {
  if (typeof limits !== "object") return;
  for (const [key, { windowMs, words }] of Object.entries(CALL_LIMITS)) {
    const above = limits[key as keyof typeof CALL_LIMITS];
    if (above === undefined) continue;
    const per = key === "calls_per_task" ? "request_id" : (limits.per ?? "agent");
    yield { rule: `limits.${key}`, per, windowMs, steps: [{ above, decision: limitReached(key, above, words) }] };
  }
}

function* budgetMeters({ budgets = {} }: PolicyDocument): Generator<Meter> {
  for (const [name, { tools, sum, window, per = "agent", above: amounts }] of Object.entries(budgets)) {
    const rule = `budgets.${name}`;
    const steps = CONSEQUENCES.flatMap(([tier, consequence]) => {
      const above = amounts[tier];
      const reason = `This call takes the budget ${name} above ${above} in ${window}, ${consequence}.`;
      return above === undefined ? [] : { above, decision: decisionAt(tier, reason, rule) };
    });
    yield { rule, per, windowMs: durationMs(window), tools, sum, steps };
  }
}

/** Cents don't add up exactly in binary. */
const ROUNDING = 1e-9;

export function verdictAt({ steps }: Meter, total: number): Decision | undefined {
  return steps.find(({ above }) => total > above * (1 + ROUNDING))?.decision;
}

/** What a call adds to the meter, or NaN when its argument is not a number. */
export function amountOf({ tools, sum }: Meter, tool: string, args: unknown): number {
  if (tools && !tools.includes(tool)) return 0;
  return sum === undefined ? 1 : sumAt(args, sum.split("."));
}

/** A negative amount counts by its size, so that it can't refill a budget. */
function sumAt(value: unknown, path: string[]): number {
  if (value === undefined) return 0;
  if (Array.isArray(value)) return value.reduce((total: number, item) => total + sumAt(item, path), 0);
  const [key, ...rest] = path;
  if (key === undefined) return typeof value === "number" ? Math.abs(value) : Number.NaN;
  return isObject(value) ? sumAt(own(value, key), rest) : Number.NaN;
}
