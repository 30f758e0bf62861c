import { Problem } from "./http/problem";

/** Call it under a lock, before adding one more. */
export function requireRoom(count: number, limit: number, things: string): void {
  if (count >= limit)
    throw new Problem("conflict", `There are ${limit} ${things} already, which is the limit. Remove one first.`);
}
