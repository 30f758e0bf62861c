import { diff3Merge } from "node-diff3";

/** Both people's changes to `base`, or undefined where they touch the same lines. */
export function mergeTexts(base: string, mine: string, theirs: string): string | undefined {
  if (mine === base || mine === theirs) return theirs;
  if (theirs === base) return mine;
  const lines = (text: string) => text.split(/\r?\n/);
  const regions = diff3Merge(lines(mine), lines(base), lines(theirs));
  return regions.some((region) => region.conflict) ? undefined : regions.flatMap((region) => region.ok).join("\n");
}
