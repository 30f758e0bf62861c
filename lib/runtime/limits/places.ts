import { strictestRestriction } from "@/lib/contracts/controls";
import { refusal } from "@/lib/runtime/errors";
import { MAX_TIMER_MS } from "@/lib/runtime/timing";
import type { LimitedCall, Release } from "./limiter";

/**
 * One agent's calls that are running. A call over the limit waits its turn: a denial would count against the agent,
 * so that the breaker's first level would bring on its second.
 */
export class Places {
  readonly #running = new Set<LimitedCall>();
  readonly #waiting = new Map<LimitedCall, (release: Release) => void>();

  enter(call: LimitedCall): Release | undefined {
    if (this.#isFull(call) || this.#isHeldBack(call)) return undefined;
    this.#running.add(call);
    return () => {
      if (this.#running.delete(call)) this.#callNext();
    };
  }

  queue(call: LimitedCall, signal: AbortSignal): Promise<Release | undefined> {
    return new Promise((resolve, reject) => {
      const leave = (release?: Release) => {
        clearTimeout(timer);
        signal.removeEventListener("abort", giveUp);
        this.#waiting.delete(call);
        resolve(release);
      };
      const giveUp = () => leave();
      const timeOut = () => {
        const rule = this.#isHeldBack(call) ? "breaker" : "limits.concurrency";
        reject(refusal("limited", "Too many of this agent's calls are running. Make fewer at once.", rule));
        leave();
      };
      const timer = setTimeout(timeOut, Math.min(call.agent.tool(call.tool).timeoutMs, MAX_TIMER_MS));
      signal.addEventListener("abort", giveUp);
      this.#waiting.set(call, leave);
    });
  }

  #callNext(): void {
    for (const [call, proceed] of this.#waiting) {
      if (this.#isFull(call)) return;
      const release = this.enter(call);
      if (release) proceed(release);
    }
  }

  #isFull({ agent }: LimitedCall): boolean {
    return this.#running.size >= (agent.limits?.concurrency ?? Number.POSITIVE_INFINITY);
  }

  /** The callers under one restriction of the breaker run one call at a time between them. */
  #isHeldBack({ restriction }: LimitedCall): boolean {
    if (!restriction) return false;
    return [...this.#running].some(({ caller }) => strictestRestriction({ restrictions: [restriction] }, caller));
  }
}
