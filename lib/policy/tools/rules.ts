import { type Decision, decisionAt, RANK, stricterOf, type Tier } from "@/lib/policy/decision";
import { appendTo } from "@/lib/policy/entry";
import { type Inquiry, VERDICT_WORDS } from "@/lib/policy/inquiry";
import type { JsonObject } from "@/lib/policy/json";
import type { Condition, Conditions } from "@/lib/policy/schema/conditions";
import type { RuleDocument, ToolDocument } from "@/lib/policy/schema/tools";
import { sharing } from "@/lib/policy/sharing";
import { Check, describeCondition, needsOf } from "./conditions";
import { type Row, RowReader } from "./rows";

/** Most rules have one check or none. A list for it would be two more objects to fetch from memory, for every rule. */
interface Rule {
  readonly check: Check | undefined;
  readonly moreChecks: readonly Check[] | undefined;
  readonly rank: number;
  readonly decision: Decision;
}

/** With more rules than this, those that name their values are looked up instead of tried. */
const TRIED_RULES = 8;

const sharedReader = sharing<RowReader>();

/** A tool's `require` and `rules`. Every answer is worded once, here, so that judging allocates next to nothing. */
export class RuleSet {
  private readonly reader: RowReader;
  private readonly requirements: readonly { readonly check: Check; readonly denial: Decision }[];
  private readonly tried: readonly Rule[];
  private readonly index: RuleIndex | undefined;
  private readonly noMatch: Decision;
  private readonly unconditional: Decision | undefined;

  constructor(name: string, tool: ToolDocument) {
    const place = `tools.${name}`;
    const documents: RuleDocument[] = tool.tier ? [{ tier: tool.tier }] : (tool.rules ?? []);
    const conditions = [tool.require, ...documents.map(({ when }) => when)];
    const paths = [...new Set(conditions.flatMap((byPath) => Object.keys(byPath ?? {})))];
    const reader = sharedReader(JSON.stringify(paths), () => new RowReader(paths));
    this.reader = reader;

    this.requirements = Object.entries(tool.require ?? {}).map(([path, condition]) => {
      const rule = `${place}.require.${path}`;
      const reason = `Calling ${name} is denied unless ${describeCondition(path, condition)}.`;
      const check = new Check(reader.slotOf(path), path, condition, "low", rule);
      return { check, denial: fixed("deny", reason, rule) };
    });

    const index = documents.length > TRIED_RULES ? new RuleIndex() : undefined;
    const tried: Rule[] = [];
    for (const [at, { id: given, when = {}, tier }] of documents.entries()) {
      const id = given ?? (tool.tier ? `${place}.tier` : `${place}.rules[${at}]`);
      const parts = Object.entries(when).map(([path, condition]) => ({
        condition,
        check: new Check(reader.slotOf(path), path, condition, tier, id),
      }));
      const [check, ...more] = parts.map((part) => part.check);
      const decision = fixed(tier, reasonFor(name, tier, when), id);
      const rule = { check, moreChecks: more.length > 0 ? more : undefined, rank: RANK[tier], decision };
      if (!index?.add(rule, parts)) tried.push(rule);
    }
    // A copy has no spare room.
    this.tried = tried.slice();
    this.index = index;
    this.noMatch = fixed("deny", `Calling ${name} is denied: no rule grants these arguments.`, `${place}.rules`);
    this.unconditional = tool.tier && this.requirements.length === 0 ? tried[0]?.decision : undefined;
  }

  decide(args: JsonObject, inquiry: Inquiry): Decision {
    if (this.unconditional) return this.unconditional;
    let decision: Decision | undefined;
    for (const row of this.reader.rowsOf(args)) {
      const next = this.decideRow(row, inquiry);
      decision = decision ? stricterOf(decision, next) : next;
    }
    return decision ?? this.noMatch;
  }

  private decideRow(row: Row, inquiry: Inquiry): Decision {
    for (const { check, denial } of this.requirements) if (!check.holds(row[check.slot], inquiry)) return denial;
    const best = strictestMatch(this.tried, undefined, row, inquiry);
    return (this.index ? this.index.strictestMatch(best, row, inquiry) : best)?.decision ?? this.noMatch;
  }
}

/** The rules that name an argument's values, found by those. */
class RuleIndex {
  private readonly bySlot = new Map<number, Map<unknown, Rule[]>>();
  /** One check of each sort, run on every row, so that a rule that is skipped still denies what it can't evaluate. */
  private readonly probes = new Map<string, Check>();

  /** False for a rule that names no value. */
  add(rule: Rule, parts: { condition: Condition; check: Check }[]): boolean {
    const key = parts.find(({ condition }) => condition.equals !== undefined || condition.one_of);
    if (!key) return false;
    for (const { condition, check } of parts) {
      const needs = check.slot + needsOf(condition, rule.decision.tier);
      if (!this.probes.has(needs)) this.probes.set(needs, check);
    }
    const { equals, one_of, if_absent, present } = key.condition;
    const byValue = this.bySlot.get(key.check.slot) ?? new Map<unknown, Rule[]>();
    this.bySlot.set(key.check.slot, byValue);
    for (const value of one_of ?? [equals]) appendTo(byValue, value, rule);
    if (if_absent || present === false) appendTo(byValue, undefined, rule);
    return true;
  }

  strictestMatch(bestSoFar: Rule | undefined, row: Row, inquiry: Inquiry): Rule | undefined {
    for (const probe of this.probes.values()) probe.holds(row[probe.slot], inquiry);
    let best = bestSoFar;
    for (const [slot, byValue] of this.bySlot) {
      const rules = byValue.get(row[slot]);
      if (rules) best = strictestMatch(rules, best, row, inquiry);
    }
    return best;
  }
}

function strictestMatch(rules: readonly Rule[], bestSoFar: Rule | undefined, row: Row, inquiry: Inquiry) {
  let best = bestSoFar;
  for (const rule of rules) {
    const { check, moreChecks } = rule;
    let matches = check === undefined || check.holds(row[check.slot], inquiry);
    // No early exit: a later condition may be the one that can't be evaluated, and order must not matter.
    if (moreChecks) for (const next of moreChecks) if (!next.holds(row[next.slot], inquiry)) matches = false;
    if (matches && (best === undefined || rule.rank > best.rank)) best = rule;
  }
  return best;
}

function reasonFor(name: string, tier: Tier, when: Conditions): string {
  const clauses = Object.entries(when).map(([path, condition]) => describeCondition(path, condition));
  return `Calling ${name} ${VERDICT_WORDS[tier]}${clauses.length > 0 ? ` when ${clauses.join(", and ")}` : ""}.`;
}

/** Frozen, because every call that gets this answer shares it. */
function fixed(tier: Tier, reason: string, rule: string): Decision {
  return Object.freeze(decisionAt(tier, reason, rule));
}
