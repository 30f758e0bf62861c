/** 1 limits concurrency, 2 disables sensitive tools, 3 takes all tools away. */
export type BreakerLevel = 0 | 1 | 2 | 3;

/** Who is making a call. */
export interface Caller {
  agent: string;
  user?: string;
  tenant?: string;
  runtime?: string;
  request_id?: string;
}

export interface Restriction {
  /** Holds for the callers that match every field given. Empty, it holds for all. */
  scope: Partial<Caller>;
  level: BreakerLevel;
  reason: string;
}

/** The breaker's state for one environment. */
export interface Controls {
  restrictions: Restriction[];
}

export function strictestRestriction(controls: Controls, caller: Caller): Restriction | undefined {
  let strictest: Restriction | undefined;
  for (const restriction of controls.restrictions) {
    if (restriction.level <= (strictest?.level ?? 0)) continue;
    const fields = Object.keys(restriction.scope) as (keyof Caller)[];
    if (fields.every((field) => restriction.scope[field] === caller[field])) strictest = restriction;
  }
  return strictest;
}
