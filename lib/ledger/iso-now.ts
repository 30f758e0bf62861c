let stampedAt = 0;
let stamp = "";

/** Formatting a date costs as much as a decision, so it is done once a millisecond. */
export function isoNow(): string {
  const now = Date.now();
  if (now !== stampedAt) {
    stampedAt = now;
    stamp = new Date(now).toISOString();
  }
  return stamp;
}
