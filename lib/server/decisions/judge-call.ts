import { strictestRestriction } from "@/lib/contracts/controls";
import type { DecideRequest } from "@/lib/contracts/decisions";
import { maskForLog } from "@/lib/filters";
import { argumentsDigest } from "@/lib/ledger/digest";
import { type Judgement, judge, type Policy } from "@/lib/policy";
import { type Decision, decisionAt } from "@/lib/policy/decision";
import { hiddenEffects } from "@/lib/policy/hidden-effects";
import type { NewEvent } from "@/lib/server/audit/audit-log";
import type { Services } from "@/lib/server/services";
import { type SpendPreparation, stageFacts } from "./stage-facts";

export interface JudgedCall {
  environment: string;
  request: DecideRequest;
  args: unknown;
  decision: Decision;
  /** Absent when the agent has none published. */
  policy?: Policy;
  /** The decision as it would be logged, not yet masked. */
  event: NewEvent;
  /** For the commit of a two-stage action: it is allowed only if this succeeds. */
  spendPreparation?: SpendPreparation;
}

/** Gathers the facts, and judges a call against what is live now. */
export async function judgeCall(
  services: Services,
  environment: string,
  request: DecideRequest,
  exceeded?: Decision,
): Promise<JudgedCall> {
  const { agent, tool, args = {}, context, request_id, runtime } = request;
  const live = await services.policies.in(environment);
  const published = live.agents.get(agent);
  const caller = { agent, user: context?.user, tenant: context?.tenant, runtime, request_id };
  const restriction = strictestRestriction(await services.controls.in(environment), caller);
  const stages = published && (await stageFacts(services, environment, request, published.policy, live.digestKey));

  const decision: Judgement = published
    ? judge(
        published.policy,
        { tool, args, context },
        {
          now: Date.now(),
          guardrails: live.guardrails,
          breakerLevel: restriction?.level,
          minTier: request.min_tier,
          taskType: request.task_type,
          scope: request.scope,
          flagged: request.flagged,
          unprepared: stages?.unprepared,
          exceeded,
        },
      )
    : decisionAt("deny", `The agent ${agent} has no published policy in ${environment}.`);

  const effects = hiddenEffects(published?.policy, { tool, args, context }, maskForLog);
  // Spelt out, as spreading into the middle of an object is several times slower.
  const event: NewEvent = {
    type: "decision",
    agent,
    user: caller.user,
    tenant: caller.tenant,
    runtime,
    request_id,
    environment,
    task_id: request.task_id,
    step: request.step,
    call_id: request.attempt_id,
    version: published?.version,
    digest: published?.digest,
    tool,
    args,
    args_digest: argumentsDigest(live.digestKey, args),
    context,
    agent_reason: request.reason,
    sensitive: published?.policy.isSensitive(tool),
    prepares: stages?.prepares,
    outcome: decision.outcome,
    tier: decision.tier,
    reason: decision.reason,
    rule: decision.rule,
    observed: decision.observed,
    detail: effects && { effects },
  };
  return {
    environment,
    request,
    args,
    decision,
    policy: published?.policy,
    event,
    spendPreparation: stages?.spendPreparation,
  };
}
