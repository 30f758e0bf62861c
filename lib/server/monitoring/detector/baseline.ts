import { type Counter, type Counts, HOUR_MS, type Signal, type Window } from "./counts";

export const HISTORY_DAYS = 28;
export const LEARNING_DAYS = 7;
/** An agent that has hardly been used has shown nothing of what is normal for it, however old it is. */
export const LEARNING_CALLS = 1000;

export const HOURS_A_WEEK = 7 * 24;
/** The hours just gone are left out, so that an incident can't raise the bar that it is held to. */
const UNSETTLED_HOURS = 2;
const SPAN = HISTORY_DAYS * 24;
/** Counts below this are mostly chance. */
const FEW = 10;

/** One hour of an agent's activity: its totals, and the most in any one window. */
export interface Hour extends Partial<Record<Window, Partial<Counts>>> {
  startMs: number;
  total: Partial<Counts>;
}

export interface Period {
  fromMs: number;
  toMs: number;
}

export interface Range {
  low: number;
  high: number;
}

/** The second highest, so that one odd day teaches nothing. With fewer than three samples there is none to spare. */
function usualHigh(samples: number[]): number {
  let [highest, second] = [0, 0];
  for (const sample of samples) {
    second = Math.max(second, Math.min(highest, sample));
    highest = Math.max(highest, sample);
  }
  return samples.length < 3 ? highest : second;
}

function usualLow(samples: number[]): number {
  return samples.sort((a, b) => a - b)[samples.length < 3 ? 0 : 1] ?? 0;
}

function median(samples: number[]): number {
  return samples.sort((a, b) => a - b)[samples.length >> 1] ?? 0;
}

const hourOf = (timeMs: number) => Math.floor(timeMs / HOUR_MS);

/**
 * What is normal for one agent at each hour of the week. An hour is compared with the same hour on the days that are
 * about as busy then, which finds weekends and night jobs in any time zone without being told of them.
 */
export class Baseline {
  readonly days: number;
  readonly calls: number;
  readonly #hours = new Map<number, Hour>();
  /** The hours that may be learnt from, by hour of the week. One with no activity counts as zero. */
  readonly #usable: number[][] = Array.from({ length: HOURS_A_WEEK }, () => []);
  readonly #start: number;
  readonly #alike: number[][];
  readonly #peaks = new Map<string, number[]>();
  #keepsNoHours: boolean | undefined;

  constructor(history: Hour[], incidents: Period[], nowMs: number) {
    const end = hourOf(nowMs) - UNSETTLED_HOURS;
    this.#start = end - SPAN;
    const recent = history.filter(({ startMs }) => hourOf(startMs) >= this.#start && hourOf(startMs) < end);
    const first = Math.min(end, ...recent.map(({ startMs }) => hourOf(startMs)));
    const isIncident = (hour: number) => incidents.some((it) => hourOf(it.fromMs) <= hour && hour <= hourOf(it.toMs));
    for (const hour of recent) if (!isIncident(hourOf(hour.startMs))) this.#hours.set(hourOf(hour.startMs), hour);
    for (let hour = first; hour < end; hour++) if (!isIncident(hour)) this.#usable[hour % HOURS_A_WEEK]?.push(hour);

    this.days = Math.floor((end - first) / 24);
    this.calls = [...this.#hours.values()].reduce((sum, { total }) => sum + (total.calls ?? 0), 0);
    const busy = this.#usable.map((hours) => median(hours.map((hour) => this.#callsAround(hour))));
    this.#alike = busy.map((own, slot) =>
      [0, 1, 2, 3, 4, 5, 6].flatMap((day) => {
        const other = 24 * day + (slot % 24);
        const theirs = busy[other] ?? 0;
        const isAlike = this.#usable[slot]?.length === 0 || (theirs <= 2 * own + FEW && own <= 2 * theirs + FEW);
        return isAlike ? (this.#usable[other] ?? []) : [];
      }),
    );
  }

  get isLearning(): boolean {
    return this.days < LEARNING_DAYS || this.calls < LEARNING_CALLS;
  }

  /** The most that one window usually holds at this time of the week. */
  peak(signal: Signal, window: Window, timeMs: number): number {
    const key = `${signal} ${window}`;
    const peaks = this.#peaks.get(key) ?? this.#learnPeaks(signal, window);
    this.#peaks.set(key, peaks);
    return peaks[hourOf(timeMs) % HOURS_A_WEEK] ?? 0;
  }

  /** The usual range of an hour's total, or of its share of another total, at this time of the week. */
  range(counter: Counter, timeMs: number, shareOf?: Counter): Range {
    const values = (hours: number[] = []) =>
      hours.flatMap((hour) => {
        const total = this.#hours.get(hour)?.total;
        const whole = shareOf ? total?.[shareOf] : 1;
        return whole ? (total?.[counter] ?? 0) / whole : [];
      });
    const slot = hourOf(timeMs) % HOURS_A_WEEK;
    const alike = values(this.#alike[slot]);
    return { low: usualLow(alike), high: Math.max(usualHigh(alike), usualHigh(values(this.#usable[slot]))) };
  }

  #learnPeaks(signal: Signal, window: Window): number[] {
    const { near, burst, isAllZero } = this.#series(signal, window);
    if (isAllZero) return [];
    this.#keepsNoHours ??= this.#isBusyAtAllHours();
    const anyTime = this.#keepsNoHours ? burst : 0;
    return this.#usable.map((weekly, slot) =>
      Math.max(usualHigh(weekly.map(near)), usualHigh((this.#alike[slot] ?? []).map(near)), anyTime),
    );
  }

  /** An agent that has been busy at nearly every hour and on every day may be so at any time. */
  #isBusyAtAllHours(): boolean {
    const { near, burst } = this.#series("calls", "minute");
    const busy = this.#usable.flat().filter((hour) => near(hour) > burst / 3);
    const hoursOfDay = new Set(busy.map((hour) => hour % 24));
    const daysOfWeek = new Set(busy.map((hour) => Math.floor(hour / 24) % 7));
    // With less than two weeks to go on, rare bursts have had no time to fill the clock.
    return this.days < 14 ? hoursOfDay.size >= 14 : hoursOfDay.size >= 17 && daysOfWeek.size === 7;
  }

  #series(signal: Signal, window: Window) {
    const peaks = new Float64Array(SPAN);
    for (const [hour, record] of this.#hours) peaks[hour - this.#start] = record[window]?.[signal] ?? 0;
    const at = (hour: number) => peaks[hour - this.#start] ?? 0;
    const daily = Array.from({ length: HISTORY_DAYS }, (_, day) =>
      Math.max(...peaks.subarray(24 * day, 24 * day + 24)),
    );
    return {
      at,
      // An hour's slack either way takes in daylight saving, and a job that starts late.
      near: (hour: number) => Math.max(at(hour - 1), at(hour), at(hour + 1)),
      /** A peak that has been reached on three days. */
      burst: daily.sort((a, b) => b - a)[2] ?? 0,
      isAllZero: daily[0] === 0,
    };
  }

  #callsAround(hour: number): number {
    let calls = 0;
    for (let near = hour - 4; near <= hour + 4; near++) calls += this.#hours.get(near)?.total.calls ?? 0;
    return calls;
  }
}
