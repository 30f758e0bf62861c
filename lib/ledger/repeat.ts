import type { AuditEvent } from "./event";

/** What the server adds or may word differently from one day to the next. */
const STAMPED = ["environment", "masked", "truncated"];
const MASK = "[REDACTED";

/** Whether two stored forms can be of one event as sent, though masking, limits or its key have changed between. */
export function isSameEvent(first: AuditEvent, second: AuditEvent): boolean {
  const ignored = [...STAMPED, ...(first.truncated ?? []), ...(second.truncated ?? [])];
  const compared = (event: AuditEvent) =>
    Object.fromEntries(Object.entries(event).filter(([field]) => !ignored.includes(field)));
  return isAlike(compared(first), compared(second));
}

function isAlike(first: unknown, second: unknown): boolean {
  if (first === second || isMasked(first) || isMasked(second)) return true;
  if (typeof first !== "object" || typeof second !== "object" || !first || !second) return false;
  const keys = [...Object.keys(first), ...Object.keys(second)];
  if (keys.some(isMasked)) return Object.keys(first).length === Object.keys(second).length;
  return [...new Set(keys)].every((key) => isAlike(Reflect.get(first, key), Reflect.get(second, key)));
}

function isMasked(value: unknown): boolean {
  return typeof value === "string" && value.includes(MASK);
}
