import { type BreakerLevel, type Caller, covers } from "@/lib/contracts/controls";
import { durationMs } from "@/lib/policy/duration";
import type { BreakerSettings } from "@/lib/policy/schema/breaker";
import type { Counts, Signal } from "./counts";
import type { Threshold } from "./thresholds";

type Scope = Partial<Caller>;

/** What one caller did within a window. */
export interface Activity {
  caller: Caller;
  counts: Partial<Counts>;
}

/** A restriction on this agent's callers, or at level 0 one that was lately lifted. */
export interface Standing {
  scope: Scope;
  level: number;
  changedAtMs: number;
  isAutomatic: boolean;
}

export interface Situation {
  agent: string;
  windowStartMs: number;
  activity: Activity[];
  standing: Standing[];
  settings: BreakerSettings;
}

export interface Trip {
  scope: Scope;
  level: BreakerLevel;
  /** What the callers that were judged did together, and the offender's part of it. */
  seen: number;
  part: number;
}

/** On a tie the user comes first, as a restart gives a runtime a new id. */
const NARROW_FIELDS = ["user", "runtime", "tenant"] as const;
/** So many offenders within this time mean that the fault is the agent's own. */
const SPREAD = { offenders: 5, withinMs: 600_000 };

const escalateAfterMs = ({ escalate_after = "30s" }: BreakerSettings) => durationMs(escalate_after);

/** A breach after `escalate_after` would have raised the level, so one that is still at 1 by then has been quiet. */
export function recoversAtMs(changedAtMs: number, settings: BreakerSettings): number {
  return changedAtMs + escalateAfterMs(settings) + durationMs(settings.recover_after ?? "5m");
}

/** Whom to restrict for a threshold that was passed, and how far. Nobody, when that has been dealt with already. */
export function tripFor({ signal, limit, level: firstLevel }: Threshold, situation: Situation): Trip | undefined {
  const { agent, windowStartMs, standing, settings } = situation;
  // Each level needs evidence from after the last one had its chance, and a restore wipes the slate.
  const dealtWith = standing.filter(({ level, changedAtMs }) => {
    if (level === 0) return windowStartMs < changedAtMs;
    return level === 3 || (level >= firstLevel && windowStartMs < changedAtMs + escalateAfterMs(settings));
  });
  const open = situation.activity.filter(({ caller }) => !dealtWith.some(({ scope }) => covers(scope, caller)));
  const seen = total(open, signal, { agent });
  if (firstLevel === 0 || seen <= limit) return undefined;

  const inForce = standing.filter(({ scope, level }) => level > 0 && scope.agent === agent && !scope.request_id);
  const lately = inForce.filter((it) => it.isAutomatic && it.changedAtMs > windowStartMs - SPREAD.withinMs);
  const newcomers = lately.length >= SPREAD.offenders ? [] : suspects(agent, open, signal, seen / 2);
  const known = inForce.filter((it) => it.isAutomatic && !covers(it.scope, { agent })).map(({ scope }) => scope);
  const scope = [...known, ...newcomers].find((suspect) => total(open, signal, suspect) > seen / 2) ?? { agent };

  const levelNow = Math.max(0, ...inForce.filter((it) => covers(it.scope, scope)).map(({ level }) => level));
  const level = Math.max(levelNow + 1, firstLevel) as BreakerLevel;
  return { scope, level, seen, part: total(open, signal, scope) };
}

function total(activity: Activity[], signal: Signal, scope: Scope): number {
  return activity.reduce((sum, { caller, counts }) => sum + (covers(scope, caller) ? (counts[signal] ?? 0) : 0), 0);
}

/** The users, runtimes and tenants that did more than `bar`. The one that covers the fewest callers comes first. */
function suspects(agent: string, activity: Activity[], signal: Signal, bar: number): Scope[] {
  const found = NARROW_FIELDS.flatMap((field) => {
    const parts = new Map<string, { part: number; callers: number }>();
    for (const { caller, counts } of activity) {
      const value = caller[field];
      if (value === undefined) continue;
      const { part = 0, callers = 0 } = parts.get(value) ?? {};
      parts.set(value, { part: part + (counts[signal] ?? 0), callers: callers + 1 });
    }
    return [...parts].flatMap(([value, { part, callers }]) =>
      part > bar ? { callers, scope: { agent, [field]: value } } : [],
    );
  });
  return found.sort((a, b) => a.callers - b.callers).map(({ scope }) => scope);
}
