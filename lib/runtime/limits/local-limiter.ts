import { type Decision, decisionAt } from "@/lib/policy/decision";
import type { LimitedCall, Limiter, Release } from "./limiter";
import { Places } from "./places";
import { SlidingCount } from "./sliding-count";

class Meters {
  readonly minute = new SlidingCount(60_000);
  readonly day = new SlidingCount(86_400_000);
  readonly places = new Places();
}

function reached(rule: string, used: number, limit: number | undefined, what: string): Decision | undefined {
  if (limit === undefined || used < limit) return undefined;
  return decisionAt("deny", `The limit of ${limit} ${what}`, `limits.${rule}`);
}

/** Holds each agent to its ceilings within this process, with no help from the server. */
export class LocalLimiter implements Limiter {
  readonly #meters = new Map<string, Meters>();

  admit(call: LimitedCall): Decision | undefined {
    const { limits } = call.agent;
    if (!limits) return undefined;
    const { task } = call;
    const { minute, day } = this.#metersOf(call);
    const now = Date.now();
    const denial =
      reached("calls_per_task", task.calls, limits.calls_per_task, "calls in one task is reached. Finish the task.") ??
      reached(
        "tokens_per_task",
        task.tokens,
        limits.tokens_per_task,
        "tokens in one task is reached. Finish the task.",
      ) ??
      reached("calls_per_day", day.total(now), limits.calls_per_day, "calls a day is reached. Tell an operator.") ??
      reached("calls_per_minute", minute.total(now), limits.calls_per_minute, "calls a minute is reached. Slow down.");
    if (denial) return denial;
    task.calls++;
    minute.add(now);
    day.add(now);
    return undefined;
  }

  enter(call: LimitedCall): Release | undefined {
    return this.#metersOf(call).places.enter(call);
  }

  queue(call: LimitedCall, signal: AbortSignal): Promise<Release | undefined> {
    return this.#metersOf(call).places.queue(call, signal);
  }

  async close(): Promise<void> {}

  #metersOf({ agent }: LimitedCall): Meters {
    const meters = this.#meters.get(agent.name) ?? new Meters();
    this.#meters.set(agent.name, meters);
    return meters;
  }
}
