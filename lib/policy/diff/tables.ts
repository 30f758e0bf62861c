import { isStricter, TIERS, type Tier } from "@/lib/policy/decision";
import { VERDICT_WORDS } from "@/lib/policy/inquiry";
import { own } from "@/lib/policy/json";
import { quote } from "@/lib/policy/refusal";
import type { DocumentPath } from "@/lib/policy/rule-path";
import type { TableDocument } from "@/lib/policy/schema/tables";
import { type Changes, directionOf, keysOf } from "./change";
import { mayBeLocal, maySharePrograms, type PatternTable, patternLogic } from "./pattern-logic";
import { settingChanges } from "./settings";

const DOING: Record<PatternTable, string> = {
  read: "Reading",
  write: "Writing",
  commands: "Running",
  hosts: "Contacting",
};

const THING: Record<PatternTable, string> = { read: "file", write: "file", commands: "command", hosts: "host" };

export const WAS: Record<Tier, string> = {
  low: "was allowed",
  medium: "needed approval",
  high: "needed a written justification",
  deny: "was denied",
};

export interface ListedPattern {
  readonly pattern: string;
  readonly tier: Tier;
  readonly index: number;
}

export function patternsOf(table: TableDocument = {}): ListedPattern[] {
  return TIERS.flatMap((tier) => (table[tier] ?? []).map((pattern, index) => ({ pattern, tier, index })));
}

/** A pattern that is listed twice counts at its stricter tier. */
function byPattern(table: TableDocument): Map<string, ListedPattern> {
  return new Map(patternsOf(table).map((entry) => [entry.pattern, entry]));
}

/**
 * Something gets looser only if the pattern that held it has gone or moved, or if nothing granted it and now something
 * does. So a lost pattern is weighed against the new table, and a gained one against the old.
 */
export function* tableChanges(
  name: PatternTable,
  at: DocumentPath,
  before: TableDocument = {},
  after: TableDocument = {},
): Changes {
  const { covers, mayOverlap } = patternLogic(name);
  const [old, current] = [byPattern(before), byPattern(after)];
  const [oldRest, rest] = [before.otherwise ?? "deny", after.otherwise ?? "deny"];
  const oldGrants = patternsOf(before).filter(({ tier }) => tier !== "deny");
  const grants = patternsOf(after).filter(({ tier }) => tier !== "deny");
  const raises = ({ pattern, tier }: ListedPattern, among: ListedPattern[], otherwise: Tier) =>
    isStricter(tier, otherwise) ||
    among.some((other) => isStricter(tier, other.tier) && mayOverlap(pattern, other.pattern));
  // Past options, `git -C log push` passes for `git log *` too.
  const fallsToMedium = (entry: ListedPattern) =>
    name === "commands" &&
    entry.tier === "high" &&
    grants.some((other) => other.tier === "medium" && maySharePrograms(entry.pattern, other.pattern));

  for (const entry of current.values()) {
    const { pattern, tier, index } = entry;
    const was = old.get(pattern)?.tier;
    if (was === tier) continue;
    const path = [...at, tier, index];
    const doing = `${DOING[name]} ${quote(pattern)} ${VERDICT_WORDS[tier]}`;
    const covering = oldGrants.filter((other) => covers(other.pattern, pattern));
    const opens = isStricter(name === "hosts" && mayBeLocal(pattern) ? "deny" : oldRest, tier);
    if (was !== undefined) {
      // Only a deny holds on every port and outside the workspace, so whatever leaves it is wider too.
      yield { direction: isStricter(was, tier) ? "wider" : "narrower", text: `${doing}; it ${WAS[was]}.`, path };
    } else {
      const direction = directionOf(
        opens && covering.length === 0,
        tier === "deny" || raises(entry, oldGrants, oldRest),
      );
      const note = direction === "neutral" && covering[0] ? `; ${quote(covering[0].pattern)} covered it already` : "";
      yield { direction, text: `${doing}${note}.`, path };
    }
    if (name === "commands" && opens && tier !== "low" && covering[0] && covering.every((one) => one.tier === "low")) {
      const text = `Other spellings of ${quote(pattern)}, by a full path or past options, can be approved; each ${WAS[oldRest]}.`;
      yield { direction: "wider", text, path };
    }
  }

  for (const entry of old.values()) {
    const { pattern, tier, index } = entry;
    if (current.has(pattern)) continue;
    // A stricter file pattern also catches any word of a command that names the file.
    const restricted =
      tier !== "low" &&
      (tier === "deny" || THING[name] === "file" || raises(entry, grants, rest) || fallsToMedium(entry));
    const granted = tier !== "deny" && !grants.some((other) => covers(other.pattern, pattern));
    const text = `${DOING[name]} ${quote(pattern)} is no longer listed; it ${WAS[tier]}.`;
    yield { direction: directionOf(restricted, granted), text, path: [...at, tier, index] };
  }

  for (const key of keysOf(before, after).filter((key) => ![...TIERS, "otherwise"].includes(key)))
    yield* settingChanges([...at, key], own(before, key), own(after, key));
  const isShadowed = grants.length > 0 && [...current.values()].every(({ tier }) => tier === "deny");
  if (isShadowed && oldGrants.length === 0 && oldRest === "deny") {
    const text = `${DOING[name]} a ${THING[name]} that a command's text doesn't tell can be approved; it was denied.`;
    yield { direction: "wider", text, path: at };
  }
  if (oldRest === rest) return;
  const text = `${DOING[name]} any other ${THING[name]} ${VERDICT_WORDS[rest]}; it ${WAS[oldRest]}.`;
  yield { direction: isStricter(oldRest, rest) ? "wider" : "narrower", text, path: [...at, "otherwise"] };
}
