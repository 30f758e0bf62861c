import type { Caller, Restriction } from "@/lib/contracts/controls";
import type { Decision } from "@/lib/policy/decision";
import type { LoadedAgent } from "@/lib/runtime/bundle/agents";
import type { TaskState } from "@/lib/runtime/pipeline/types";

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

/** All that the pipeline knows of hard limits. */
export interface Limiter {
  /**
   * Counts a call that the policy does not deny, and answers when a limit makes it stricter. It is asked once a call,
   * and once more for an approver's edit.
   */
  admit(call: LimitedCall): Decision | undefined;
  /** Takes a place among the calls that may run at once, if one is free. */
  enter(call: LimitedCall): Release | undefined;
  /** Waits for a place. Undefined when the signal fires first; a `RefusedError` when none comes free in time. */
  queue(call: LimitedCall, signal: AbortSignal): Promise<Release | undefined>;
  close(): Promise<void>;
}
