const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const UNIT_BYTES = { B: 1, KB: 1024, MB: 1024 ** 2, GB: 1024 ** 3 };

export const DURATION = /^([1-9]\d{0,7}) ?(ms|s|m|h|d)$/;
export const SIZE = /^([1-9]\d{0,9}) ?(B|KB|MB|GB)$/;

/** "24h" is 86,400,000. */
export function durationMs(text: string): number {
  const match = DURATION.exec(text);
  if (!match) throw new RangeError(`"${text}" is not a duration such as 30s, 15m, 24h or 7d.`);
  return Number(match[1]) * UNIT_MS[match[2] as keyof typeof UNIT_MS];
}

/** "1MB" is 1,048,576. A number is a count of bytes already. */
export function sizeBytes(size: string | number): number {
  if (typeof size === "number") return size;
  const match = SIZE.exec(size);
  if (!match) throw new RangeError(`"${size}" is not a size such as 64KB or 1MB.`);
  return Number(match[1]) * UNIT_BYTES[match[2] as keyof typeof UNIT_BYTES];
}
