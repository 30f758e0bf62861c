import { isObject, type JsonObject } from "@/lib/policy/json";

/** A draft may hold anything anywhere, so the forms read it through these. */
export const objectIn = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function textFor(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/** Anything but a plain number stays text, which the policy's check then refuses: "1,000" is not guessed at. */
export function numberOrText(text: string): number | string {
  return /^\s*-?(\d+\.?\d*|\.\d+)\s*$/.test(text) ? Number(text) : text;
}

export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Text that would be read back as a number or other JSON is shown in quotes. */
export function jsonTextFor(value: unknown): string {
  return typeof value === "string" && jsonOrText(value) !== value ? JSON.stringify(value) : textFor(value);
}

/** `undefined` removes the key. */
export function withKey(object: JsonObject, key: string, value: unknown): JsonObject {
  return Object.fromEntries(Object.entries({ ...object, [key]: value }).filter(([, member]) => member !== undefined));
}

/** Another key in the same place. */
export function withKeyReplaced(object: JsonObject, from: string, to: string, value: unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map((entry) => (entry[0] === from ? [to, value] : entry)));
}

export function labelFor(key: string): string {
  return key.charAt(0).toUpperCase() + key.slice(1).replaceAll("_", " ");
}
