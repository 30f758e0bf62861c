import { randomUUID } from "node:crypto";
import type { ApiClient } from "@/lib/client";
import type { Caller, Restriction } from "@/lib/contracts/controls";
import type { LeaseRequest } from "@/lib/policy/limits/allowance";
import { type Account, type Admission, Allowances, SWEEP_EVERY_MS } from "@/lib/policy/limits/allowances";
import { CALL_LIMITS, limitReached, type Meter, metersOf } from "@/lib/policy/limits/meters";
import type { LoadedAgent } from "@/lib/runtime/bundle/agents";
import type { TaskState } from "@/lib/runtime/pipeline/types";
import { succeedsWithin } from "@/lib/runtime/timing";
import { DEFAULT_CEILINGS, sharedCeilings } from "./ceilings";
import { DiskTally, removeSpentTallies } from "./disk-tally";
import { Places } from "./places";
import { SharedPlaces } from "./shared-places";
import { SlidingCount } from "./sliding-count";
import { taskLimitReached } from "./task-limits";

export interface LimitedCall {
  agent: LoadedAgent;
  caller: Caller;
  /** With its running totals of calls, tokens, cost and network bytes. */
  task: TaskState;
  tool: string;
  args: unknown;
  /** The breaker's strictest restriction on this caller. */
  restriction: Restriction | undefined;
}

export type Release = () => void;

interface Options {
  api: ApiClient;
  /** Where counts go on during an outage. Absent where no disk lasts. */
  folder?: string;
  /** For a process that may end or be frozen at any moment. */
  isExact: boolean;
}

interface AgentState {
  minute: SlidingCount;
  places: Places;
  /** Those of the version last seen, but for the task's own. */
  meters: readonly Meter[];
  loaded: LoadedAgent;
}

const LEASE_WITHIN_MS = 2000;
const TIDY_EVERY_MS = 3_600_000;
const WITHIN_LIMITS: Admission = { exceeded: undefined };
const { calls_per_minute: LOOP_CEILING } = DEFAULT_CEILINGS;
const LOOPING = limitReached("calls_per_minute", LOOP_CEILING, CALL_LIMITS.calls_per_minute.words);

/** All that the pipeline knows of hard limits and budgets. */
export class Limiter {
  readonly #agents = new Map<string, AgentState>();
  readonly #shared = new Map<string, SharedPlaces>();
  readonly #allowances: Allowances;
  readonly #sweeper: NodeJS.Timeout;
  #tidiedAt = 0;

  constructor(private readonly options: Options) {
    const { folder, isExact } = options;
    this.#allowances = new Allowances((account, { windowMs }) => {
      if (folder && Date.now() - this.#tidiedAt > TIDY_EVERY_MS) {
        this.#tidiedAt = Date.now();
        removeSpentTallies(folder).catch(() => {});
      }
      const offline = folder ? new DiskTally(folder, account, windowMs) : undefined;
      return { lease: this.#leasing(account), now: Date.now, offline, isExact };
    });
    this.#sweeper = setInterval(() => this.#allowances.sweep(), SWEEP_EVERY_MS).unref();
  }

  /** Whether `admit` can answer now. If not, wait for `getReady` and ask again. */
  isReady(call: LimitedCall): boolean {
    const { meters } = this.#stateOf(call);
    return meters.length === 0 || this.#allowances.isReady(meters, call);
  }

  async getReady(call: LimitedCall): Promise<void> {
    const leasing = this.#allowances.getReady(this.#stateOf(call).meters, call);
    // Leases travel in the background, which alone would let the program end under a waiting call.
    await succeedsWithin(2 * LEASE_WITHIN_MS, leasing);
    await leasing;
  }

  /** Counts a call that the policy does not deny. It is asked once a call, and once more for an approver's edit. */
  admit(call: LimitedCall): Admission {
    const { agent, task } = call;
    const { minute, meters } = this.#stateOf(call);
    const now = Date.now();
    if (agent.limits) {
      const hasOwnRate = sharedCeilings(agent.policy.document)?.calls_per_minute !== undefined;
      const isLooping = !hasOwnRate && minute.total(now) >= LOOP_CEILING;
      const exceeded = taskLimitReached(agent.limits, task, now) ?? (isLooping ? LOOPING : undefined);
      if (exceeded) return { exceeded };
      if (!hasOwnRate) minute.add(now);
    }
    const admission = meters.length === 0 ? WITHIN_LIMITS : this.#allowances.admit(meters, call);
    if (admission.exceeded?.tier !== "deny") task.calls++;
    return admission;
  }

  /** Takes a place among the calls that may run at once, if one is free. */
  enter(call: LimitedCall): Release | undefined {
    return this.#stateOf(call).places.enter(call);
  }

  /** Waits for a place. Undefined when the signal fires first; a `RefusedError` when none comes free in time. */
  queue(call: LimitedCall, signal: AbortSignal): Promise<Release | undefined> {
    return this.#stateOf(call).places.queue(call, signal);
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    await Promise.all([this.#allowances.close(), ...[...this.#shared.values()].map((places) => places.close())]);
  }

  #stateOf({ agent }: LimitedCall): AgentState {
    const before = this.#agents.get(agent.name);
    if (before?.loaded === agent) return before;
    const state = {
      minute: before?.minute ?? new SlidingCount(60_000),
      places: before?.places ?? new Places((call) => this.#sharedPlaces(call)),
      meters: metersOf(agent.policy.document).filter(({ per }) => per !== "request_id"),
      loaded: agent,
    };
    this.#agents.set(agent.name, state);
    return state;
  }

  #sharedPlaces({ agent, caller }: LimitedCall): SharedPlaces | undefined {
    const limits = sharedCeilings(agent.policy.document);
    if (limits?.concurrency === undefined || limits.per === "runtime") return undefined;
    const subject = caller[limits.per ?? "agent"] ?? "";
    const key = `${agent.name} ${subject}`;
    let places = this.#shared.get(key);
    if (!places) {
      places = new SharedPlaces({
        lease: this.#leasing({ agent: agent.name, rule: "limits.concurrency", subject }),
        isExact: this.options.isExact,
        onMore: () => this.#agents.get(agent.name)?.places.callNext(),
        onDone: () => this.#shared.delete(key),
      });
      this.#shared.set(key, places);
    }
    return places;
  }

  #leasing(account: Account) {
    const holder = randomUUID();
    return (request: LeaseRequest) =>
      this.options.api("POST /api/v1/leases", {
        body: { ...account, holder, ...request },
        signal: AbortSignal.timeout(LEASE_WITHIN_MS),
      });
  }
}
