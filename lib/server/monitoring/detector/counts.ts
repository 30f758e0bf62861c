/** What the detector watches. `denials` leaves out those of the breaker and the limits, which must not feed on themselves. */
export const SIGNALS = ["calls", "sensitive", "denials", "rejections", "errors", "filter_hits", "tokens"] as const;
export type Signal = (typeof SIGNALS)[number];

/** What a rollup counts. */
export const COUNTERS = [...SIGNALS, "asked", "denied", "answered", "results"] as const;
export type Counter = (typeof COUNTERS)[number];
export type Counts = Record<Counter, number>;

/** Activity is judged in whole windows on the clock: a short one for speed, and a longer one for slow runs. */
export const WINDOWS = ["slice", "minute"] as const;
export type Window = (typeof WINDOWS)[number];
export const WINDOW_MS: Record<Window, number> = { slice: 10_000, minute: 60_000 };

export const HOUR_MS = 3_600_000;

export function countsOf(value: (counter: Counter) => number): Counts {
  return Object.fromEntries(COUNTERS.map((counter) => [counter, value(counter)])) as Counts;
}
