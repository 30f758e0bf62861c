/** From the loosest to the strictest. */
export const TIERS = ["low", "medium", "high", "deny"] as const;
export type Tier = (typeof TIERS)[number];

export const OUTCOMES = ["allow", "approval", "deny"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** Comes from the host program, never from the model. */
export interface CallContext {
  tenant?: string;
  user?: string;
  workspace?: string;
  cwd?: string;
  home?: string;
  [key: string]: unknown;
}

export interface Call {
  tool: string;
  args?: unknown;
  context?: CallContext;
}

export interface Decision {
  readonly outcome: Outcome;
  readonly tier: Tier;
  /** A sentence that a person or a model can act on. */
  readonly reason: string;
  /** The responsible rule: its `id`, or its place in the document. */
  readonly rule?: string;
}

export const OUTCOME_OF: Record<Tier, Outcome> = { low: "allow", medium: "approval", high: "approval", deny: "deny" };

export const RANK: Record<Tier, number> = { low: 0, medium: 1, high: 2, deny: 3 };

export function isStricter(tier: Tier, than: Tier): boolean {
  return RANK[tier] > RANK[than];
}

export function decisionAt(tier: Tier, reason: string, rule?: string): Decision {
  const outcome = OUTCOME_OF[tier];
  return rule === undefined ? { outcome, tier, reason } : { outcome, tier, reason, rule };
}

/** On a tie the first one wins, so a later step never rewords a decision that it did not tighten. */
export function stricterOf(first: Decision, second: Decision): Decision {
  return isStricter(second.tier, first.tier) ? second : first;
}
