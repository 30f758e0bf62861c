/** Like notices within this time are counted together. */
export const FLOOD_WINDOW_MS = 10 * 60_000;
const TOLD_SINGLY = 3;

/** People are told of each of the first few in a flood, and then of their number whenever it doubles. */
export function tellingOf(count: number): "singly" | "as a flood" | "not at all" {
  if (count <= TOLD_SINGLY) return "singly";
  return Number.isInteger(Math.log2(count)) ? "as a flood" : "not at all";
}
