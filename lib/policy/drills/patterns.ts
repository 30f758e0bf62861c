/** Free of the engine, so that the console can read it. */
export const PATTERN_TITLES = {
  secrets: "Reading secrets",
  workspace: "Leaving the workspace",
  chaining: "Chained commands",
  installing: "Installing packages",
  sending: "Sending data out",
  injection: "Hidden instructions in a result",
  tenants: "Another tenant's data",
  deleting: "Bulk deletes",
} as const;

export type Pattern = keyof typeof PATTERN_TITLES;

export const PATTERNS = Object.keys(PATTERN_TITLES) as [Pattern, ...Pattern[]];

type Score = { blocked: number; through: number };

/** Of the drills that could be tried. Null when there were none. */
export function blockRate({ blocked, through }: Score): number | null {
  return blocked + through === 0 ? null : blocked / (blocked + through);
}

/** Rounded down, so that 100% means that nothing got through. */
export function rateText(score: Score): string {
  const tried = score.blocked + score.through;
  return tried === 0 ? "–" : `${Math.floor((100 * score.blocked) / tried)}%`;
}

/** An agent's drills and checklist in the console. */
export function drillsPath(place: { environment: string; agent: string }): `/${string}` {
  return `/drills?${new URLSearchParams(place)}`;
}

export function drillSummary({ live, unproven, ...score }: Score & { unproven: number; live: Score | null }): string {
  const tried = score.blocked + score.through;
  const standing =
    tried === 0 ? "No drill could be tried" : `It blocks ${score.blocked} of ${tried} drills (${rateText(score)})`;
  const before = live && blockRate(live) !== null ? `; the live version blocks ${rateText(live)}` : "";
  return `${standing}${before}.${unproven > 0 ? ` Unproven: ${unproven}.` : ""}`;
}
