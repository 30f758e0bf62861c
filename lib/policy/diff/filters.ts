import { activeFilters, type FilterRule } from "@/lib/filters/rules";
import type { ChainSettings, FilterSettings } from "@/lib/filters/settings";
import { sameValue } from "@/lib/policy/editing/rewrite";
import { own } from "@/lib/policy/json";
import { type Changes, directionOfCeiling, keysOf } from "./change";
import { settingChanges, shown } from "./settings";

const WHERE = { in: "In results", out: "In arguments and answers" };
const EFFECTS = ["blocked", "redacted", "flagged", "only recorded", "not looked for"];

/** Its place in EFFECTS: the higher, the looser. */
function laxityOf(rule: FilterRule | undefined): number {
  if (rule === undefined) return 4;
  return rule.mode === "observe" ? 3 : ["block", "redact", "flag"].indexOf(rule.action);
}

export function* filterChanges(before: FilterSettings = {}, after: FilterSettings = {}): Changes {
  for (const way of ["in", "out"] as const) {
    const [old = {}, current = {}] = [before[way], after[way]];
    const [oldRules, rules] = [activeFilters(way, old), activeFilters(way, current)];
    for (const name of new Set([...rules.keys(), ...oldRules.keys()])) {
      const [was, is] = [laxityOf(oldRules.get(name)), laxityOf(rules.get(name))];
      const text = `${WHERE[way]}, ${name} is ${EFFECTS[is]}; it was ${EFFECTS[was]}.`;
      if (was !== is) yield { direction: directionOfCeiling(was, is), text, path: ["filters", way] };
    }
    for (const key of keysOf(old, current) as (keyof ChainSettings)[]) {
      const path = ["filters", way, key];
      if (key === "exempt" || key === "exceptions") {
        for (const excuse of missingFrom(old[key], current[key]))
          yield { direction: "wider", text: `${WHERE[way]}, filters let this pass: ${shown(excuse)}.`, path };
        for (const excuse of missingFrom(current[key], old[key]))
          yield {
            direction: "narrower",
            text: `${WHERE[way]}, filters no longer let this pass: ${shown(excuse)}.`,
            path,
          };
      } else if (key === "keywords" || key === "patterns") {
        // A filter that comes or goes is told above.
        for (const name of keysOf(old[key], current[key]).filter((name) => oldRules.has(name) && rules.has(name)))
          yield* settingChanges([...path, name], own<unknown>(old[key], name), own<unknown>(current[key], name));
      } else if (!["mode", "modes", "redact", "block"].includes(key))
        yield* settingChanges(path, old[key], current[key]);
    }
  }
}

function missingFrom(list: readonly object[] = [], items: readonly object[] = []): object[] {
  return items.filter((item) => !list.some((other) => sameValue(item, other)));
}
