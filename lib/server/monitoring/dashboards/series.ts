import type { Dashboard } from "@/lib/contracts/dashboards";
import { type Baseline, HOURS_A_WEEK, type Range } from "@/lib/server/monitoring/detector/baseline";
import { type Counter, type Counts, HOUR_MS, type Signal } from "@/lib/server/monitoring/detector/counts";

export interface Steps {
  fromMs: number;
  toMs: number;
  stepMs: number;
}

type Series = Dashboard["metrics"]["calls"];

const MINUTE_MS = 60_000;
const rounded = (value: number | undefined) => (value === undefined ? null : Number(value.toPrecision(4)));

/** Each metric at each step, with its normal band. `counts` is keyed by the start of the step. */
export function seriesOf(counts: Map<number, Counts>, baseline: Baseline, { fromMs, toMs, stepMs }: Steps) {
  const starts = Array.from({ length: Math.ceil((toMs - fromMs) / stepMs) }, (_, step) => fromMs + step * stepMs);
  const total = (counter: Counter) => [...counts.values()].reduce((sum, step) => sum + step[counter], 0);

  const known = new Map<string, Range>();
  function inHour(counter: Counter, timeMs: number, shareOf?: Counter): Range {
    const key = `${counter} ${shareOf} ${Math.floor(timeMs / HOUR_MS) % HOURS_A_WEEK}`;
    const range = known.get(key) ?? baseline.range(counter, timeMs, shareOf);
    known.set(key, range);
    return range;
  }

  function usual(counter: Counter, start: number, shareOf?: Counter): Range {
    const hours = Math.ceil(Math.min(stepMs, toMs - start) / HOUR_MS);
    const ranges = Array.from({ length: hours }, (_, hour) => inHour(counter, start + hour * HOUR_MS, shareOf));
    const mean = (side: keyof Range) => ranges.reduce((sum, range) => sum + range[side], 0) / hours;
    return { low: mean("low"), high: mean("high") };
  }

  function series(
    whole: number | undefined,
    valueAt: (start: number) => number | undefined,
    bandAt: (start: number) => Range,
  ): Series {
    const bands = starts.map((start) => (baseline.isLearning ? undefined : bandAt(start)));
    return {
      values: starts.map((start) => rounded(valueAt(start))),
      low: bands.map((band) => rounded(band?.low)),
      high: bands.map((band) => rounded(band?.high)),
      total: whole ?? null,
    };
  }

  /** A step shorter than an hour swings more than hours do, up to the usual busiest minute. */
  const perMinute = (signal: Signal) =>
    series(
      total(signal),
      (start) => (counts.get(start)?.[signal] ?? 0) / Math.max(1, Math.min(stepMs, toMs - start) / MINUTE_MS),
      (start) => {
        const { low, high } = usual(signal, start);
        const room = Math.max(0, baseline.peak(signal, "minute", start) - high / 60);
        const swing =
          stepMs < HOUR_MS ? Math.min(room / Math.sqrt(stepMs / MINUTE_MS), (high * MINUTE_MS) / stepMs) : 0;
        return { low: Math.max(0, low / 60 - swing), high: high / 60 + swing };
      },
    );

  /** A share of few calls swings by chance alone. */
  const share = (part: Counter, whole: Counter) =>
    series(
      total(whole) ? total(part) / total(whole) : undefined,
      (start) => {
        const step = counts.get(start);
        return step?.[whole] ? step[part] / step[whole] : undefined;
      },
      (start) => {
        const { low, high } = usual(part, start, whole);
        const expected = Math.max(1, (usual(whole, start).high * stepMs) / HOUR_MS);
        const swing = stepMs < HOUR_MS ? 2 * Math.sqrt(high / expected) : 0;
        return { low: Math.max(0, low - swing), high: Math.min(1, high + swing) };
      },
    );

  return {
    calls: perMinute("calls"),
    sensitive: perMinute("sensitive"),
    denial_rate: share("denied", "calls"),
    rejection_rate: share("rejections", "answered"),
    errors: perMinute("errors"),
    filter_hits: perMinute("filter_hits"),
    tokens: perMinute("tokens"),
  };
}
