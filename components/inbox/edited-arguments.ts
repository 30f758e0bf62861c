import type { Fields } from "./wording";

/** What was typed, by argument. One that is left out is null, and one that was not touched is absent. */
export type Typed = Record<string, string | null>;

export function asTyped(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

/** The arguments with the typing applied. Each keeps its type. */
export function applyTyped(original: Fields, typed: Typed): { args: Fields; faults: Map<string, string> } {
  const faults = new Map<string, string>();
  const fields = Object.entries(original).flatMap(([name, value]): [string, unknown][] => {
    const text = Object.hasOwn(typed, name) ? typed[name] : undefined;
    if (text === null) return [];
    if (text === undefined) return [[name, value]];
    // A text box turns every line end into \n.
    if (typeof value === "string") return [[name, value.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text]];
    const parsed = parse(typeof value === "number" ? text.normalize("NFKC") : text);
    if (typeof value === "number" && typeof parsed !== "number")
      faults.set(name, "Write a plain number, such as 1250.5.");
    else if (parsed === undefined) faults.set(name, "This is not valid JSON. Check its quotes and commas.");
    return [[name, parsed]];
  });
  return { args: Object.fromEntries(fields), faults };
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
