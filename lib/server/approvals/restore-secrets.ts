import { maskSecrets } from "@/lib/filters";
import { canonicalJson } from "@/lib/ledger/canonical";
import { isObject } from "@/lib/policy/json";
import { Problem } from "@/lib/server/platform/http/problem";

const MARKER = /\[REDACTED:[\w-]+\]/g;

const same = (one: unknown, other: unknown) => canonicalJson(one) === canonicalJson(other);
const holdsMarker = (value: unknown) => canonicalJson(value).search(MARKER) >= 0;

/** The approver edited a copy with its secrets hidden. This puts them back, or refuses where that would be a guess. */
export function restoreSecrets(real: unknown, edited: unknown): unknown {
  const shown = maskSecrets(real).value;
  if (shown === real) return edited;
  const restored = restore(real, shown, edited, "args");
  // Some secrets are known by what stands beside them, so an edit there would show them to approvers and the log.
  if (!same(maskSecrets(restored).value, maskSecrets(edited).value)) throw unrestorable("args");
  return restored;
}

function restore(real: unknown, shown: unknown, edited: unknown, path: string): unknown {
  if (!holdsMarker(edited)) return edited;
  if (same(shown, edited)) return real;
  if (typeof real === "string" && typeof shown === "string" && typeof edited === "string") {
    return restoreText(real, shown, edited, path);
  }
  if (Array.isArray(real) && Array.isArray(shown) && Array.isArray(edited))
    return restoreList(real, shown, edited, path);
  if (!isObject(real) || !isObject(shown) || !isObject(edited)) throw unrestorable(path);

  // A key can be a secret too, so fields are paired by position.
  const [realFields, shownKeys] = [Object.entries(real), Object.keys(shown)];
  const positions = new Map(shownKeys.map((key, position) => [key, position]));
  return Object.fromEntries(
    Object.entries(edited).map(([key, item]) => {
      const field = realFields[positions.get(key) ?? -1];
      if (field) return [field[0], restore(field[1], shown[key], item, `${path}.${key}`)];
      if (holdsMarker([key, item])) throw unrestorable(`${path}.${key}`);
      return [key, item];
    }),
  );
}

/** Text may change before the first secret and after the last. */
function restoreText(real: string, shown: string, edited: string, path: string): string {
  const markers = [...shown.matchAll(MARKER)];
  const last = markers.at(-1);
  if (!last) throw unrestorable(path);
  const head = shown.slice(0, markers[0]?.index);
  const tail = shown.slice(last.index + last[0].length);
  const [before = "", after, ...more] = edited.split(shown.slice(head.length, shown.length - tail.length));
  if (after === undefined || more.length > 0 || holdsMarker([before, after])) throw unrestorable(path);
  if (!real.startsWith(head) || !real.endsWith(tail)) throw unrestorable(path);
  return before + real.slice(head.length, real.length - tail.length) + after;
}

/** An item is known by how it was shown, or else by its place if no item was added, removed or moved. */
function restoreList(real: unknown[], shown: unknown[], edited: unknown[], path: string): unknown[] {
  const looks = shown.map(canonicalJson);
  const editedLooks = edited.map(canonicalJson);
  const known = new Set(looks);
  const isInPlace =
    shown.length === edited.length && editedLooks.every((look, index) => look === looks[index] || !known.has(look));
  return edited.map((item, index) => {
    if (isInPlace) return restore(real[index], shown[index], item, `${path}.${index}`);
    if (!holdsMarker(item)) return item;
    const [original, ...alike] = real.filter((_, at) => looks[at] === editedLooks[index]);
    if (original === undefined || alike.some((other) => !same(other, original))) throw unrestorable(`${path}.${index}`);
    return original;
  });
}

function unrestorable(path: string): Problem {
  const message = `The edit moves or uncovers a hidden secret in ${path}. Leave each [REDACTED] marker where it is, with its label and any text between two markers, or remove them all.`;
  return new Problem("unprocessable", message);
}
