import { covers } from "@/lib/contracts/controls";
import { refusal } from "@/lib/runtime/errors";
import { MAX_TIMER_MS } from "@/lib/runtime/timing";
import type { LimitedCall, Release } from "./limiter";
import type { SharedPlaces } from "./shared-places";

/**
 * One agent's calls that are running. A call over the limit waits its turn: a denial would count against the agent,
 * so that the breaker's first level would bring on its second.
 */
export class Places {
  readonly #running = new Set<LimitedCall>();
  readonly #waiting = new Map<LimitedCall, (release: Release) => void>();

  /** `sharedBy` gives nothing when the policy sets no concurrency of its own. */
  constructor(private readonly sharedBy: (call: LimitedCall) => SharedPlaces | undefined) {}

  enter(call: LimitedCall): Release | undefined {
    const shared = this.sharedBy(call);
    const limit = call.agent.limits?.concurrency ?? Number.POSITIVE_INFINITY;
    if ((shared ? shared.isFull(limit) : this.#running.size >= limit) || this.#isHeldBack(call)) return undefined;
    this.#running.add(call);
    if (shared) shared.running++;
    return () => {
      if (!this.#running.delete(call)) return;
      shared?.onFinished();
      this.callNext(1);
    };
  }

  queue(call: LimitedCall, signal: AbortSignal): Promise<Release | undefined> {
    return new Promise((resolve, reject) => {
      const shared = this.sharedBy(call);
      const leave = (release?: Release) => {
        clearTimeout(timer);
        signal.removeEventListener("abort", giveUp);
        this.#waiting.delete(call);
        if (shared) shared.waiting--;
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
      shared?.onQueued();
    });
  }

  /** Lets waiting calls in, the oldest first. */
  callNext(atMost = Number.POSITIVE_INFINITY): void {
    let left = atMost;
    for (const [call, proceed] of this.#waiting) {
      const release = this.enter(call);
      if (!release) continue;
      proceed(release);
      // A call that the breaker holds back can free its offender's turn as well as a place.
      if (!call.restriction && --left === 0) return;
    }
  }

  /** The callers under one restriction of the breaker run one call at a time between them. */
  #isHeldBack({ restriction }: LimitedCall): boolean {
    if (!restriction) return false;
    for (const { caller } of this.#running) if (covers(restriction.scope, caller)) return true;
    return false;
  }
}
