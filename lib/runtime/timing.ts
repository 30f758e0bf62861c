import { setTimeout as delay } from "node:timers/promises";

/** A longer delay overflows, and the timer fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Longer after each failure, and uneven, so that a fleet doesn't return in step. */
export function retryDelay(failures: number): number {
  return Math.min(50 * 2 ** failures, 2000) * (0.5 + Math.random() / 2);
}

/** Ends early, without an error, when the signal fires. */
export function backOff(failures: number, options: { signal?: AbortSignal; ref: boolean }): Promise<void> {
  return delay(retryDelay(failures), undefined, options).catch(() => {});
}

/** Whether the work succeeded in time. It carries on if not. The wait keeps the process alive. */
export function succeedsWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    work
      .then(
        () => resolve(true),
        () => resolve(false),
      )
      .finally(() => clearTimeout(timer));
  });
}
