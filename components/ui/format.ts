export type Moment = string | number | Date;

const plain = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });
const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const day = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/** For counts and measures. It rounds, so it is not for an agent's arguments. */
export const formatNumber = (value: number) => plain.format(value);
export const formatCompact = (value: number) => compact.format(value);
export const formatPercent = (fraction: number) => percent.format(fraction);
export const formatDateTime = (time: Moment) => dateTime.format(new Date(time));
export const formatClock = (time: Moment) => clock.format(new Date(time));
export const formatDay = (time: Moment) => day.format(new Date(time));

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
