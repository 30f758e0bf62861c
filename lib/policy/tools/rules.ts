import { type Decision, decisionAt, RANK, stricterOf, type Tier } from "@/lib/policy/decision";
import { appendTo } from "@/lib/policy/entry";
import { type Inquiry, VERDICT_WORDS } from "@/lib/policy/inquiry";
import type { JsonObject } from "@/lib/policy/json";
import type { Conditions } from "@/lib/policy/schema/conditions";
import type { RuleDocument, ToolDocument } from "@/lib/policy/schema/tools";
import { Check, describeCondition, needsOf } from "./conditions";
import { type Row, RowReader } from "./rows";

interface Rule {
  readonly checks: readonly Check[];
  readonly rank: number;
  readonly decision: Decision;
}

/** With more rules than this, those that name their values are looked up instead of tried. */
const TRIED_RULES = 8;

/** A tool's `require` and `rules`. Every answer is worded once, here, so that judging allocates next to nothing. */
export class RuleSet {
  private readonly reader = new RowReader();
  private readonly requirements: { readonly check: Check; readonly denial: Decision }[] = [];
  private readonly tried: Rule[] = [];
  private readonly indexes: { slot: number; byValue: Map<unknown, Rule[]> }[] = [];
  /** One check of each sort, run on every row, so that a rule that is skipped still denies what it can't evaluate. */
  private readonly probes: Check[] = [];
  private readonly noMatch: Decision;
  private readonly unconditional: Decision | undefined;

  constructor(name: string, tool: ToolDocument) {
    const place = `tools.${name}`;
    for (const [path, condition] of Object.entries(tool.require ?? {})) {
      const rule = `${place}.require.${path}`;
      const reason = `Calling ${name} is denied unless ${describeCondition(path, condition)}.`;
      const check = new Check(this.reader.slotOf(path), path, condition, "low", rule);
      this.requirements.push({ check, denial: fixed("deny", reason, rule) });
    }
    const rules: RuleDocument[] = tool.tier ? [{ tier: tool.tier }] : (tool.rules ?? []);
    const probed = new Set<string>();
    for (const [index, rule] of rules.entries()) {
      const id = rule.id ?? (tool.tier ? `${place}.tier` : `${place}.rules[${index}]`);
      this.add(name, rule, id, rules.length > TRIED_RULES ? probed : undefined);
    }
    this.noMatch = fixed("deny", `Calling ${name} is denied: no rule grants these arguments.`, `${place}.rules`);
    this.unconditional = tool.tier && this.requirements.length === 0 ? this.tried[0]?.decision : undefined;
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
    for (const probe of this.probes) probe.holds(row[probe.slot], inquiry);
    let best = strictestMatch(this.tried, undefined, row, inquiry);
    for (const { slot, byValue } of this.indexes) {
      const rules = byValue.get(row[slot]);
      if (rules) best = strictestMatch(rules, best, row, inquiry);
    }
    return best?.decision ?? this.noMatch;
  }

  /** `probed` is given when the rule should be indexed. */
  private add(name: string, { when = {}, tier }: RuleDocument, id: string, probed: Set<string> | undefined): void {
    const conditions = Object.entries(when);
    const key = probed && conditions.find(([, { equals, one_of }]) => equals !== undefined || one_of);
    const checks = conditions.map(([path, condition]) => {
      const check = new Check(this.reader.slotOf(path), path, condition, tier, id);
      const needs = key && check.slot + needsOf(condition, tier);
      if (probed && needs && !probed.has(needs)) {
        probed.add(needs);
        this.probes.push(check);
      }
      return check;
    });
    const rule = { checks, rank: RANK[tier], decision: fixed(tier, reasonFor(name, tier, when), id) };
    if (!key) {
      this.tried.push(rule);
      return;
    }
    const [path, { equals, one_of }] = key;
    const slot = this.reader.slotOf(path);
    const index = this.indexes.find((candidate) => candidate.slot === slot) ?? { slot, byValue: new Map() };
    if (!this.indexes.includes(index)) this.indexes.push(index);
    for (const value of one_of ?? [equals]) appendTo(index.byValue, value, rule);
    if (key[1].if_absent || key[1].present === false) appendTo(index.byValue, undefined, rule);
  }
}

function strictestMatch(rules: readonly Rule[], bestSoFar: Rule | undefined, row: Row, inquiry: Inquiry) {
  let best = bestSoFar;
  for (const rule of rules) {
    let matches = true;
    // No early exit: a later condition may be the one that can't be evaluated, and order must not matter.
    for (const check of rule.checks) if (!check.holds(row[check.slot], inquiry)) matches = false;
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
