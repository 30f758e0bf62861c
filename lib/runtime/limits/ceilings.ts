import type { PolicyDocument } from "@/lib/policy/schema/document";

export type Ceilings = Exclude<NonNullable<PolicyDocument["limits"]>, "off">;

/** Far above any agent that waits for a model, and low enough to stop a loop that doesn't. Each process has its own. */
export const DEFAULT_CEILINGS = { concurrency: 256, calls_per_minute: 30_000, calls_per_task: 10_000 };

export function ceilingsOf(limits: PolicyDocument["limits"]): Ceilings | undefined {
  return limits === "off" ? undefined : { ...DEFAULT_CEILINGS, ...limits };
}

/** The ceilings that the policy spells out, which all of the agent's runtimes share. */
export function sharedCeilings({ limits }: PolicyDocument): Ceilings | undefined {
  return limits === "off" ? undefined : limits;
}
