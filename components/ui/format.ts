export type Moment = string | number | Date;

/** Making a format takes a slow phone tens of milliseconds, so each waits for its first use. */
function lazily<Value>(make: () => { format(value: Value): string }) {
  let made: ReturnType<typeof make> | undefined;
  return (value: Value) => {
    made ??= make();
    return made.format(value);
  };
}

const numbers = (options: Intl.NumberFormatOptions) => lazily<number>(() => new Intl.NumberFormat("en", options));

/** A format for moments, in the viewer's own language and zone. */
export function dates(options: Intl.DateTimeFormatOptions) {
  const format = lazily<Date>(() => new Intl.DateTimeFormat(undefined, options));
  return (time: Moment) => format(new Date(time));
}

/** For counts and measures. It rounds, so it is not for an agent's arguments. */
export const formatNumber = numbers({ maximumFractionDigits: 2 });
export const formatCompact = numbers({ notation: "compact", maximumFractionDigits: 1 });
export const formatPercent = numbers({ style: "percent", maximumFractionDigits: 1 });
export const formatDateTime = dates({ dateStyle: "medium", timeStyle: "long" });
export const formatClock = dates({ timeStyle: "medium" });
export const formatDay = dates({ month: "short", day: "numeric" });

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatNumber(count)} ${count === 1 ? one : many}`;
}

const timeUnits = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
] as const;

/** "0.4 ms", "1.2 s", "3 min 20 s", "2 d 4 h". */
export function formatDuration(ms: number): string {
  if (ms < 10) return `${formatNumber(ms)} ms`;
  if (ms < 1000) return `${Math.floor(ms)} ms`;
  if (ms < 60_000) return `${Math.floor(ms / 100) / 10} s`;
  const first = timeUnits.findIndex(([, size]) => ms >= size);
  const parts: string[] = [];
  let rest = ms;
  for (const [unit, size] of timeUnits.slice(first, first + 2)) {
    if (rest >= size) parts.push(`${Math.floor(rest / size)} ${unit}`);
    rest %= size;
  }
  return parts.join(" ");
}

/** "just now", "5 min ago", "in 3 h". */
export function formatRelative(time: Moment, now: number): string {
  const ahead = new Date(time).getTime() - now;
  const distance = Math.abs(ahead);
  if (distance < 5000) return "just now";
  const [unit, size] = timeUnits.find(([, size]) => distance >= size) ?? timeUnits[3];
  // A key made just now for 30 days should not read "in 29 d".
  const round = unit === "d" ? Math.round : Math.floor;
  const amount = `${round(distance / size)} ${unit}`;
  return ahead > 0 ? `in ${amount}` : `${amount} ago`;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const step = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${Math.round((bytes / 1000 ** step) * 10) / 10} ${units[step]}`;
}
