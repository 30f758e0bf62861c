import type { BreakerSettings } from "@/lib/policy/schema/breaker";
import type { Baseline } from "./baseline";
import { type Counts, SIGNALS, type Signal, type Window } from "./counts";

const DEFAULT_TOLERANCE = 2;

interface SignalRules extends Record<Window, number> {
  /** The threshold for a minute, while the agent is still learning. */
  learning: number;
  /** Errors, filter hits and the like are often not the agent's doing, so by default they only raise an alert. */
  trips: boolean;
}

/** `slice` and `minute` are floors: below them nothing is out of line, however quiet the agent usually is. */
const RULES: Record<Signal, SignalRules> = {
  calls: { slice: 30, minute: 120, learning: 2000, trips: true },
  sensitive: { slice: 12, minute: 40, learning: 600, trips: true },
  denials: { slice: 12, minute: 40, learning: 500, trips: true },
  rejections: { slice: 10, minute: 10, learning: 50, trips: false },
  errors: { slice: 30, minute: 40, learning: 500, trips: false },
  filter_hits: { slice: 100, minute: 100, learning: 2000, trips: false },
  tokens: { slice: 1_000_000, minute: 1_000_000, learning: 10_000_000, trips: false },
};

export interface Threshold {
  signal: Signal;
  /** The most that a window may hold. */
  limit: number;
  source: "policy" | "learning" | "baseline";
  /** The usual peak, when the limit comes from the baseline. */
  normal?: number;
  /** The level at which the breaker starts. At 0 it only raises an alert. */
  level: 0 | 1 | 2;
}

export function thresholdsAt(baseline: Baseline, settings: BreakerSettings, window: Window, timeMs: number) {
  return SIGNALS.map((signal): Threshold => {
    const rules = RULES[signal];
    const fixed = settings[`${signal}_per_minute`];
    // Running one call at a time would not stop a run of deletes.
    const level = signal === "sensitive" ? 2 : 1;
    if (fixed !== undefined) return { signal, limit: fixed, source: "policy", level };
    if (baseline.isLearning) return { signal, limit: rules.learning, source: "learning", level: rules.trips ? 1 : 0 };
    const normal = baseline.peak(signal, window, timeMs);
    const limit = Math.max(rules[window], Math.ceil(normal * (settings.tolerance ?? DEFAULT_TOLERANCE)));
    return { signal, limit, source: "baseline", normal, level: rules.trips ? level : 0 };
  });
}

/** The least that any threshold on a signal can be. */
export function floorOf(signal: Signal, settings: BreakerSettings, window: Window): number {
  return settings[`${signal}_per_minute`] ?? RULES[signal][window];
}

/** The thresholds that a window's counts are over, the gravest first. */
export function breachedBy(counts: Partial<Counts>, thresholds: Threshold[]): Threshold[] {
  return thresholds.filter(({ signal, limit }) => (counts[signal] ?? 0) > limit).sort((a, b) => b.level - a.level);
}
