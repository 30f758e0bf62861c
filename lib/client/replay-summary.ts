import type { Replay } from "@/lib/contracts/reviews";

const number = (value: number) => value.toLocaleString("en");

/** The replay in a sentence or two, the same in the console and on the command line. */
export function replaySummary({ calls, capped, unreplayable, wider, narrower }: Replay): string {
  if (calls === 0) return "No call was recorded in the last 7 days.";
  const flipped = wider + narrower > 0 ? number(wider + narrower) : "None";
  const all = `${capped ? "the latest " : ""}${number(calls)} ${calls === 1 ? "call" : "calls"}`;
  const summary = `${flipped} of ${all} in the last 7 days would be decided differently.`;
  if (unreplayable === 0) return summary;
  return `${summary} ${number(unreplayable)} could not be replayed, because a rule reads a masked value.`;
}
