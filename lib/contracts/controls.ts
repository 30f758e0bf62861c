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
    if (restriction.level > (strictest?.level ?? 0) && covers(restriction.scope, caller)) strictest = restriction;
  }
  return strictest;
}

export function covers(scope: Partial<Caller>, caller: Partial<Caller>): boolean {
  return (Object.keys(scope) as (keyof Caller)[]).every((field) => scope[field] === caller[field]);
}

export const LEVEL_EFFECTS: Record<BreakerLevel, string> = {
  0: "no restriction",
  1: "one call at a time",
  2: "sensitive tools disabled",
  3: "all tools disabled",
};

/** Such as "support, user kim". */
export function describeScope({ agent, user, tenant, runtime, request_id }: Partial<Caller>): string {
  const narrower = Object.entries({ user, tenant, runtime, task: request_id }).filter(([, value]) => value);
  return [...(agent ? [agent] : []), ...narrower.map((part) => part.join(" "))].join(", ") || "every agent";
}

/** The console's dashboard of an agent, or of the fleet. */
export function monitoringPath(environment: string | null, agent?: string): `/${string}` {
  return `/monitoring${agent ? `/${encodeURIComponent(agent)}` : ""}${environment ? `?environment=${environment}` : ""}`;
}
