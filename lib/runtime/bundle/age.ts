import { hostname, uptime } from "node:os";

/** Clocks are corrected by this much in ordinary life. */
const SLACK_MS = 60_000;

/** A bundle's age at one moment, in a form that another process can carry on from. */
export interface AgeStamp {
  age_ms: number;
  at: number;
  host: string;
  uptime_s: number;
}

/**
 * How old a bundle is. The wall clock can be set back, and the monotonic one stops while a laptop sleeps, so each
 * stretch of time counts by whichever saw more of it.
 */
export class Age {
  #ms: number;
  #wall = Date.now();
  #monotonic = performance.now();
  #counted = 0;

  constructor(ms: number) {
    this.#ms = Math.max(ms, 0);
  }

  static since(stamp: AgeStamp, issuedAt: number): Age {
    const now = Date.now();
    if (now < stamp.at - SLACK_MS) return new Age(Number.POSITIVE_INFINITY);
    const byUptime = stamp.host === hostname() ? (uptime() - stamp.uptime_s) * 1000 : 0;
    const age = Math.max(now - issuedAt, stamp.age_ms + Math.max(now - stamp.at, byUptime));
    return new Age(Number.isNaN(age) ? Number.POSITIVE_INFINITY : age);
  }

  get ms(): number {
    const wall = Date.now();
    const monotonic = performance.now();
    const stretch = Math.max(wall - this.#wall, monotonic - this.#monotonic);
    this.#counted = Math.max(this.#counted, stretch);
    // Short stretches are not added up: the wall clock's rounding would count too.
    if (stretch >= 1000) {
      this.#ms += this.#counted;
      this.#counted = 0;
      this.#wall = wall;
      this.#monotonic = monotonic;
    }
    return this.#ms + this.#counted;
  }

  stamp(): AgeStamp {
    return { age_ms: this.ms, at: Date.now(), host: hostname(), uptime_s: uptime() };
  }
}
