import { DURATION, durationMs } from "@/lib/policy/duration";
import { sameValue } from "@/lib/policy/editing/rewrite";
import { writeInline } from "@/lib/policy/editing/write";
import { isObject, own } from "@/lib/policy/json";
import { type DocumentPath, formatPath } from "@/lib/policy/rule-path";
import { type Changes, type Direction, directionOfCeiling, keysOf } from "./change";

/** Settings of which more is looser, with their value when absent where that is known. */
const CEILINGS: [path: RegExp, whenAbsent?: string][] = [
  [/^limits\.(?:concurrency|(?:calls|tokens)_per_\w+)$/],
  [/^offline_for$/, "1h"],
  [/^approvals\.expires_in$/, "24h"],
];

const SHOWN_CHARACTERS = 160;

/** Any part of a document, value by value. What isn't known here counts as possibly wider. */
export function* settingChanges(path: DocumentPath, before: unknown, after: unknown): Changes {
  if (sameValue(before, after)) return;
  if (isObject(before ?? {}) && isObject(after ?? {}) && before !== null && after !== null) {
    const [old, current] = [before, after] as (Record<string, unknown> | undefined)[];
    const keys = keysOf(old, current);
    for (const key of keys) yield* settingChanges([...path, key], own(old, key), own(current, key));
    if (keys.length > 0) return;
  }
  const name = formatPath(path);
  let text = `${name} changes from ${shown(before)} to ${shown(after)}.`;
  if (before === undefined) text = `${name} is set to ${shown(after)}.`;
  if (after === undefined) text = `${name} is no longer set; it was ${shown(before)}.`;
  yield { direction: directionOfSetting(name, before, after), text, path };
}

function directionOfSetting(name: string, before: unknown, after: unknown): Direction {
  if (/^(?:tasks\b.*\.)?review$/.test(name)) return after === "required" ? "narrower" : "wider";
  if (name === "limits" || name === "breaker") {
    if (after === "off") return "wider";
    if (before === "off") return "narrower";
  }
  const ceiling = CEILINGS.find(([path]) => path.test(name));
  const [old, current] = [before, after].map((value) => amountOf(value ?? ceiling?.[1]));
  return ceiling && old !== undefined && current !== undefined ? directionOfCeiling(old, current) : "mixed";
}

function amountOf(value: unknown): number | undefined {
  if (typeof value === "string" && DURATION.test(value)) return durationMs(value);
  return typeof value === "number" ? value : undefined;
}

export function shown(value: unknown): string {
  const text = writeInline(value);
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;
}
