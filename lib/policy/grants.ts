import { TIERS, type Tier } from "./decision";
import { isObject, type JsonObject } from "./json";
import type { RuleDocument, ToolDocument } from "./schema/tools";

/** The part of a tool's entry that says when it may be called. */
export type Grant = Pick<ToolDocument, "require" | "tier" | "rules">;

export interface GrantSummary {
  /** The tiers that its rules can give, loosest first. None when the tool isn't listed. */
  tiers: Tier[];
  conditions: boolean;
}

/** With `tier` spelt out as a rule. The entry may come from a draft that isn't valid. */
export function rulesOf({ tier, rules }: JsonObject): RuleDocument[] {
  const listed = Array.isArray(rules) ? rules.filter(isObject) : [];
  return (tier === undefined ? listed : [...listed, { tier }]) as RuleDocument[];
}

function hasAny(conditions: unknown): boolean {
  return isObject(conditions) && Object.keys(conditions).length > 0;
}

/** Rules in their shortest spelling. */
export function grantOf(rules: RuleDocument[], require?: Grant["require"]): Grant {
  const [only] = rules;
  const isPlain = rules.length === 1 && only && !hasAny(only.when) && only.id === undefined;
  return { ...(hasAny(require) && { require }), ...(isPlain ? { tier: only.tier } : { rules }) };
}

export function summariseGrant(entry: JsonObject): GrantSummary {
  const rules = rulesOf(entry);
  const floor = Math.max(0, ...rules.filter(({ when }) => !hasAny(when)).map(({ tier }) => TIERS.indexOf(tier)));
  const tiers = TIERS.slice(floor).filter((tier) => tier !== "deny" && rules.some((rule) => rule.tier === tier));
  if (tiers.length === 0) return { tiers: ["deny"], conditions: false };
  return { tiers, conditions: hasAny(entry.require) || rules.some(({ when }) => hasAny(when)) };
}

/** Another tier for the same calls: no condition is lost, and rules that deny some calls still do. */
export function withTier(entry: JsonObject, tier: Tier): Grant {
  const rules = rulesOf(entry).filter((rule) => rule.tier !== "deny" || hasAny(rule.when));
  const require = entry.require as Grant["require"];
  const isConditional = rules.some(({ when }) => hasAny(when));
  if (tier === "deny") return grantOf([...(isConditional ? rules : []), { tier }], require);
  if (rules.every((rule) => rule.tier === "deny")) return grantOf([...rules, { tier }], require);
  return grantOf(
    rules.map((rule) => (rule.tier === "deny" ? rule : { ...rule, tier })),
    require,
  );
}

/** The entry with this grant in place of its own. The grant comes first, above the long schema. */
export function withGrant<Entry extends JsonObject>(entry: Entry, grant: Grant) {
  const { require: _require, tier: _tier, rules: _rules, ...rest } = entry;
  return { ...grant, ...rest };
}

/** "Low", or "Low–High" where the tier depends on the arguments. */
export function tierRange({ tiers }: GrantSummary): string {
  const ends = tiers.length > 1 ? [tiers[0], tiers.at(-1)] : tiers;
  return ends.map((tier = "deny") => tier.charAt(0).toUpperCase() + tier.slice(1)).join("–");
}
