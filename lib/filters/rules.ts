import type { FilterAction, FilterMode } from "./hit";
import { isSecretFilter, isSteeringFilter, SECRET_FILTERS, STEERING_FILTERS } from "./names";
import { wholeMatcher } from "./own-filters";
import type { Find } from "./scan";
import type { ChainSettings } from "./settings";
import type { Path } from "./walk";

export type Direction = "in" | "out";

export interface FilterRule {
  action: FilterAction;
  mode: FilterMode;
}

/** The filters that run in one direction, by name, with the defaults filled in. */
export function activeFilters(direction: Direction, settings: ChainSettings = {}) {
  const { redact = [], block = [], keywords = {}, patterns = {} } = settings;
  const modes = new Map(Object.entries(settings.modes ?? {}));
  const always = direction === "in" ? [...SECRET_FILTERS, ...STEERING_FILTERS] : SECRET_FILTERS;
  const rules = new Map<string, FilterRule>();
  for (const name of [...always, ...redact, ...block, ...Object.keys({ ...keywords, ...patterns }), ...modes.keys()]) {
    const mode = modes.get(name) ?? (isSecretFilter(name) ? "enforce" : (settings.mode ?? "enforce"));
    // Whoever blocks secrets means private keys too, unless those are named apart.
    const blocks =
      block.includes(name) || (name === "private_key" && block.includes("secret") && !redact.includes(name));
    const flags = isSteeringFilter(name) && !redact.includes(name);
    if (mode !== "off") rules.set(name, { mode, action: blocks ? "block" : flags ? "flag" : "redact" });
  }
  return rules;
}

/** `items.sku` and `items.0.sku` both cover the first item's sku, and all beneath it. */
function covers(wanted: string, path: Path) {
  const within = (actual: string) => actual === wanted || actual.startsWith(`${wanted}.`);
  // A key with a dot in it must not pass for a field beneath another.
  const names = path.map((name, depth) => (depth === 0 && name !== wanted ? String(name).replaceAll(".", "\0") : name));
  return within(names.join(".")) || within(names.filter((_, depth) => typeof path[depth] === "string").join("."));
}

/** Gives the test of whether an exemption or an exception lets a find pass. */
export function compileExcuses({ exempt = [], exceptions = [] }: ChainSettings = {}) {
  const known = exceptions.map((entry) => ({
    ...entry,
    fits: entry.matches ? wholeMatcher(entry.matches) : undefined,
  }));
  return ({ filter, start, end }: Find, text: string, path: Path, tool: string | undefined) =>
    exempt.some(
      (entry) =>
        entry.tool === tool &&
        (entry.filters?.includes(filter) ?? !(isSecretFilter(filter) || isSteeringFilter(filter))) &&
        covers(entry.argument, path),
    ) ||
    known.some(
      (entry) =>
        entry.filter === filter &&
        (!entry.tool || entry.tool === tool) &&
        (!entry.path || covers(entry.path, path)) &&
        (!entry.value || entry.value === text.slice(start, end)) &&
        (!entry.after || standsAfter(entry.after, text, start)) &&
        (!entry.fits || entry.fits(text.slice(start, end))),
    );
}

function standsAfter(words: string, text: string, start: number) {
  const before = text.slice(Math.max(0, start - words.length - 8), start);
  return before.trimEnd().toLowerCase().endsWith(words.trim().toLowerCase());
}
