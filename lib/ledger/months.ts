export const DAY_MS = 24 * 60 * 60 * 1000;

/** As `2027-01`, in UTC. */
export function monthOf(time: Date): string {
  return time.toISOString().slice(0, 7);
}

/** Null where everything is kept. */
export function firstMonthKept(retentionDays: number | null): string | null {
  if (retentionDays === null || !(retentionDays >= 1)) return null;
  return monthOf(new Date(Math.max(0, Date.now() - retentionDays * DAY_MS)));
}

export function isExpired({ month }: { month: string }, firstKept: string | null): boolean {
  return firstKept !== null && month < firstKept;
}
