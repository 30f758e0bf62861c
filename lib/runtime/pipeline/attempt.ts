import { randomBytes } from "node:crypto";
import { strictestRestriction } from "@/lib/contracts/controls";
import { maskForLog } from "@/lib/filters/mask";
import { argumentsDigest } from "@/lib/ledger/digest";
import type { CallContext, Decision } from "@/lib/policy/decision";
import { hiddenEffects } from "@/lib/policy/hidden-effects";
import type { Admission } from "@/lib/policy/limits/allowances";
import { type Stage, stageNeeded, stagesPrepared } from "@/lib/policy/stages";
import { type Facts, judge } from "@/lib/policy/tighten";
import type { LoadedAgent } from "@/lib/runtime/bundle/agents";
import { localDisk } from "@/lib/runtime/disk";
import { messageOf, RefusedError, refusal } from "@/lib/runtime/errors";
import type { LimitedCall, Release } from "@/lib/runtime/limits/limiter";
import { type EventFields, loggedContext, type RunningTask } from "./running-task";
import { snapshot } from "./snapshot";
import type { AuthorizeOptions, Permit } from "./types";

/** A call's id must never repeat, as the server allows an approved call again for the same one. */
const ID_PREFIX = `${randomBytes(12).toString("base64url")}.`;
let attempts = 0;

/** One call on its way to a permit. Each step throws a `RefusedError` to stop it. */
export class Attempt {
  readonly id = ID_PREFIX + ++attempts;
  readonly step: number;
  args: unknown;
  context: CallContext;
  agent: LoadedAgent | undefined;
  edited = false;
  redacted: string[] = [];
  approvalId: string | undefined;
  /** Set when the server has recorded the refusal, or there is none to record yet. */
  isRecorded = false;
  /** Gives back the call's place among those that may run at once. */
  release: Release | undefined;

  #observed: Decision | undefined;
  /** What the limits made of it, which holds however often it is judged again. */
  #admitted: Admission | undefined;

  constructor(
    readonly task: RunningTask,
    readonly tool: string,
    readonly options: AuthorizeOptions,
  ) {
    if (typeof options.wait === "string") throw new TypeError("wait must be a number of milliseconds, or false.");
    this.step = ++task.state.step;
    this.context = task.state.context;
  }

  take(args: unknown): void {
    const { tool, context, options } = this;
    if (typeof tool !== "string" || !tool || tool.length > 500) {
      throw refusal("denied", "A tool's name must be text of 1 to 500 characters.");
    }
    try {
      this.args = snapshot(args === undefined ? {} : args, "args");
      if (!options.context) return;
      const { user, tenant } = context;
      this.context = snapshot({ ...context, ...options.context, user, tenant }, "context");
    } catch (error) {
      throw refusal("denied", messageOf(error));
    }
  }

  /** The policy in force at this moment, if anything may run at all. */
  policy(): LoadedAgent {
    const { session, state, ended } = this.task;
    const agent = session.source.agent(state.agent);
    if (typeof agent === "string") throw refusal("unavailable", agent);
    this.agent = agent;
    if (ended) throw refusal("cancelled", `The task was ${ended}, so it can make no more calls.`);
    if (session.closing.aborted) throw refusal("cancelled", "The connection to Gatehouse was closed.");
    if (this.options.signal?.aborted) throw refusal("cancelled", "The call was cancelled before it ran.");
    const { obstacle } = session.journal;
    if (obstacle) throw refusal("unavailable", `Nothing may run while ${obstacle}. Try again later.`);
    return agent;
  }

  filter(): void {
    const { value, hits, blocked } = this.policy().filters.outbound(this.args, { tool: this.tool });
    if (hits.length === 0) return;
    this.task.recordHits("out", hits, this.#about());
    if (blocked) throw refusal("blocked", blocked, "filters.out");
    if (value === this.args) return;
    if (this.edited) {
      throw refusal("blocked", "An outbound filter would change the arguments that the approver wrote.", "filters.out");
    }
    this.args = value;
    this.redacted = [...new Set(hits.filter((hit) => hit.mode === "enforce").map((hit) => hit.path))];
  }

  /** Takes the approver's arguments in place of the agent's. They pass every step again. */
  edit(args: unknown): void {
    this.args = args;
    this.edited = true;
    this.settle(false);
    this.#admitted = undefined;
    this.filter();
  }

  /** A promise only when the call needs a new lease on a shared limit. Ask again after it, and judge in the same turn. */
  lease(): Promise<void> | undefined {
    const { limiter } = this.task.session;
    if (this.#admitted || limiter.isReady(this.limited())) return undefined;
    // What is denied anyway must not lease an amount away from the others.
    this.judge(false);
    return limiter.getReady(this.limited());
  }

  /** Tells the limits whether the call that they admitted is let through. */
  settle(hasRun: boolean): void {
    this.#admitted?.settle?.(hasRun);
  }

  /** Never returns a denial. */
  judge(counts = true): Decision {
    const { tool, args, context, task } = this;
    const agent = this.policy();
    const rejection = task.state.rejected.find(([name]) => name === tool);
    if (rejection) throw refusal("rejected", rejection[1]);
    const objection = this.options.objection?.();
    if (objection) throw refusal("denied", objection);
    const call = { tool, args, context };
    const facts: Facts = {
      now: Date.now(),
      guardrails: task.session.source.held?.agents.guardrails,
      taskType: task.state.type,
      scope: task.state.scope,
      flagged: task.state.flagged,
      unprepared: this.#preparationFor(agent) === -1,
      breakerLevel: this.#restriction()?.level,
      disk: this.options.disk ?? localDisk,
    };
    let decision = judge(agent.policy, call, facts);
    if (counts && decision.outcome !== "deny") {
      this.#admitted ??= task.session.limiter.admit(this.limited());
      if (this.#admitted.exceeded)
        decision = judge(agent.policy, call, { ...facts, exceeded: this.#admitted.exceeded });
    }
    this.#observed = decision.observed;
    if (decision.outcome !== "deny") return decision;
    throw new RefusedError(decision === this.#admitted?.exceeded ? "limited" : "denied", decision);
  }

  limited(): LimitedCall {
    const { task, tool, args } = this;
    const restriction = this.#restriction();
    return { agent: this.agent ?? this.policy(), caller: task.caller, task: task.state, tool, args, restriction };
  }

  /** Fires when the caller, the task or the connection gives up. Dispose of it after the wait. */
  interruption(): { signal: AbortSignal; dispose(): void } {
    const controller = new AbortController();
    const abort = () => controller.abort();
    const signals = [this.task.session.closing, this.options.signal];
    for (const signal of signals) signal?.addEventListener("abort", abort);
    this.task.interrupts.add(abort);
    const dispose = () => {
      for (const signal of signals) signal?.removeEventListener("abort", abort);
      this.task.interrupts.delete(abort);
    };
    return { signal: controller.signal, dispose };
  }

  decisionEvent({ outcome, tier, rule, reason }: Decision): EventFields {
    const { agent, args, tool } = this;
    const digestKey = this.task.session.source.held?.agents.digestKey;
    return {
      type: "decision",
      call_id: this.id,
      step: this.step,
      tool: String(tool),
      version: agent?.version,
      digest: agent?.digest,
      args,
      args_digest: digestKey && args !== undefined ? argumentsDigest(digestKey, args) : undefined,
      context: loggedContext(this.context),
      agent_reason: this.agentReason,
      outcome,
      tier,
      rule,
      reason,
      sensitive: agent?.policy.isSensitive(tool),
      observed: this.#observed,
      limits: agent?.limits,
      approval_id: this.approvalId,
      prepares: this.#prepares(),
      detail: this.#detail(),
    };
  }

  get agentReason(): string | undefined {
    const { reason } = this.options;
    return typeof reason === "string" ? reason.slice(0, 10_000) : undefined;
  }

  permit(decision: Decision): Permit {
    this.settle(true);
    const { tool, args, edited, redacted, approvalId, id: callId, step } = this;
    const agent = this.agent ?? this.policy();
    const preparation = this.#preparationFor(agent);
    if (preparation !== undefined && preparation >= 0) this.task.state.prepared.splice(preparation, 1);
    const { timeoutMs, maxOutputBytes, returns } = agent.tool(tool);
    const { version, digest } = agent;
    return {
      tool,
      args,
      edited,
      redacted,
      decision,
      approvalId,
      callId,
      step,
      version,
      digest,
      timeoutMs,
      maxOutputBytes,
      returns,
      prepares: this.#prepares(),
    };
  }

  #detail() {
    const { agent, tool, args, context } = this;
    const redacted = this.redacted.length > 0 ? this.redacted : undefined;
    const effects = hiddenEffects(agent?.policy, { tool: String(tool), args, context }, maskForLog);
    return (redacted ?? effects) && { redacted, effects };
  }

  /** For a commit, the place in `prepared` that it would use up, or -1. */
  #preparationFor({ policy }: LoadedAgent): number | undefined {
    const stage = stageNeeded(policy.document, this.tool, this.args);
    return stage && this.task.state.prepared.indexOf(this.#digestOf(stage));
  }

  #prepares(): string[] | undefined {
    return (
      this.agent &&
      stagesPrepared(this.agent.policy.document, this.tool, this.args)?.map((stage) => this.#digestOf(stage))
    );
  }

  #digestOf(stage: Stage): string {
    return argumentsDigest(this.task.session.source.held?.agents.digestKey ?? "", stage);
  }

  #about() {
    return {
      call_id: this.id,
      step: this.step,
      tool: this.tool,
      version: this.agent?.version,
      digest: this.agent?.digest,
    };
  }

  #restriction() {
    const controls = this.task.session.source.held?.controls;
    return controls && strictestRestriction(controls, this.task.caller);
  }
}
