import { randomUUID } from "node:crypto";
import type { DecideAnswer, DecideRequest } from "@/lib/contracts/decisions";
import type { Decision } from "@/lib/policy/decision";
import { Allowances, SWEEP_EVERY_MS } from "@/lib/policy/limits/allowances";
import { metersOf } from "@/lib/policy/limits/meters";
import { isObserving } from "@/lib/policy/tighten";
import { perServer } from "@/lib/server/platform/per-server";
import type { Services } from "@/lib/server/services";
import { lease } from "./leases";

/** Each replica leases blocks as a runtime does, so the common call never waits for the database. */
const allowancesOn = perServer((services) => {
  const byEnvironment = new Map<string, Allowances>();
  const sweeper = setInterval(() => {
    for (const allowances of byEnvironment.values()) allowances.sweep();
  }, SWEEP_EVERY_MS).unref();
  services.draining.addEventListener("abort", () => {
    clearInterval(sweeper);
    for (const allowances of byEnvironment.values()) void allowances.close();
  });

  return (environment: string) => {
    const allowances =
      byEnvironment.get(environment) ??
      new Allowances((account) => {
        const holder = randomUUID();
        return { lease: (request) => lease(services, environment, { ...account, holder, ...request }), now: Date.now };
      });
    byEnvironment.set(environment, allowances);
    return allowances;
  };
});

/** Holds a caller that has no runtime to the policy's limits on calls and its budgets. Only an allowed call counts. */
export async function withinLimits(
  services: Services,
  environment: string,
  request: DecideRequest,
  decide: (exceeded?: Decision) => Promise<DecideAnswer>,
): Promise<DecideAnswer> {
  const { agent, tool, args = {}, context, runtime, request_id } = request;
  const policy = (await services.policies.in(environment)).agents.get(agent)?.policy;
  const meters = policy && !request.counted ? metersOf(policy.document) : [];
  if (!policy || meters.length === 0) return await decide();

  const allowances = allowancesOn(services)(environment);
  const call = { caller: { agent, user: context?.user, tenant: context?.tenant, runtime, request_id }, tool, args };
  while (!allowances.isReady(meters, call)) {
    // What is denied anyway must not lease an amount away from the others.
    if (policy.decide({ tool, args, context }).outcome === "deny" && !isObserving(policy, Date.now())) return decide();
    await allowances.getReady(meters, call);
  }
  const { exceeded, settle } = allowances.admit(meters, call);
  let hasRun = false;
  try {
    const answer = await decide(exceeded);
    hasRun = answer.outcome === "allow";
    return answer;
  } finally {
    settle?.(hasRun);
  }
}
