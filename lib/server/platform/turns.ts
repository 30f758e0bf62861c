import { setImmediate as nextTurn } from "node:timers/promises";

const TURN_MS = 5;

/** For a long loop: await what this gives in each round, and other requests get in every few milliseconds. */
export function takingTurns(): () => Promise<void> | undefined {
  let turnEnds = performance.now() + TURN_MS;
  return () => {
    if (performance.now() < turnEnds) return undefined;
    return nextTurn().then(() => {
      turnEnds = performance.now() + TURN_MS;
    });
  };
}
