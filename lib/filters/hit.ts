import { isSecretFilter, isSteeringFilter } from "./names";
import { marker } from "./redact";
import type { Find } from "./scan";

export type FilterMode = "observe" | "enforce";
export type FilterAction = "redact" | "block" | "flag";

export interface FilterHit {
  /** A built-in or own filter; or `credential`, `returns`, `size` or `error`, which no policy can relax. */
  filter: string;
  /** What was done or, in observe mode, would have been. */
  action: FilterAction;
  mode: FilterMode;
  /** Dotted, such as `items.0.email`. The value as a whole is "". */
  path: string;
  /** The words around the find, masked, with its shape between ‹ and ›. */
  context: string;
}

const AROUND = 40;

function describe(filter: string, found: string) {
  if (isSecretFilter(filter) || filter === "credential") return `${found.length} characters`;
  return found.slice(0, AROUND).replace(/\p{L}/gu, "x").replace(/\p{N}/gu, "#");
}

function spellOut(text: string) {
  return text
    .replace(/[\u{e0000}-\u{e007f}]+/gu, (tags) => `(${tags.length / 2} tag characters)`)
    .replace(/\s+/g, " ")
    .replace(/\p{C}/gu, (character) => `(U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")})`);
}

/** `sensitive` is all that may not be shown in `text`, in order, so that a window's edge can't expose part of one. */
export function contextOf(text: string, find: Find, sensitive: readonly Find[]) {
  const show = (from: number, to: number) => {
    let shown = "";
    let done = Math.max(0, from);
    for (const { filter, start, end } of sensitive) {
      if (start >= to) break;
      if (end <= done || done >= to) continue;
      shown += text.slice(done, Math.max(done, start)) + marker(filter);
      done = end;
    }
    return spellOut(shown + text.slice(done, to));
  };
  const { filter, start, end } = find;
  const middle = isSteeringFilter(filter)
    ? show(start, Math.min(end, start + 4 * AROUND))
    : describe(filter, text.slice(start, end));
  return `${show(start - AROUND, start)}‹${middle}›${show(end, end + AROUND)}`;
}
