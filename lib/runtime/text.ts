import { configure } from "safe-stable-stringify";

const stringify = configure({ deterministic: false });

/** Any value as text for the log. It never throws: describing a result must not fail the call. */
export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  try {
    return stringify(value) ?? "";
  } catch {
    return "[unreadable]";
  }
}
