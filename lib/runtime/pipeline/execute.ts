import { refusal, ToolTimeoutError } from "@/lib/runtime/errors";
import { MAX_TIMER_MS } from "@/lib/runtime/timing";
import type { RunningTask } from "./running-task";
import type { Permit, RunContext, RunFacts, Tool } from "./types";

export type Status = "ok" | "error" | "timeout" | "cancelled";

/** How a tool's run ended. `value` is what it returned or threw. */
export interface Run {
  status: Status;
  value: unknown;
  facts: RunFacts;
  durationMs?: number;
}

class Execution<Args> implements RunContext<Args> {
  facts: RunFacts = {};
  #controller: AbortController | undefined;

  constructor(readonly permit: Permit<Args>) {}

  /** Made on demand: a signal costs more than judging the call, and most tools never look at it. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  report = (facts: RunFacts): void => {
    Object.assign(this.facts, facts);
  };

  abort(reason: unknown): void {
    this.#controller ??= new AbortController();
    this.#controller.abort(reason);
  }
}

function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

/** Runs the tool, and stops waiting for it at its time-out or when the caller gives up. Never throws. */
export function execute<Args>(
  task: RunningTask,
  permit: Permit<Args>,
  tool: Tool<Args, unknown>,
  signal?: AbortSignal,
): Run | Promise<Run> {
  const execution = new Execution(permit);
  const started = performance.now();
  const ended = (status: Status, value: unknown): Run => ({
    status,
    value,
    facts: execution.facts,
    durationMs: performance.now() - started,
  });
  if (signal?.aborted || task.ended === "cancelled") {
    return ended("cancelled", refusal("cancelled", "The call was cancelled before it ran."));
  }

  let running: PromiseLike<unknown>;
  try {
    const value = tool(permit.args, execution);
    if (!isPromise(value)) return ended("ok", value);
    running = value;
  } catch (error) {
    return ended("error", error);
  }

  return new Promise((resolve) => {
    const end = (status: Status, value: unknown) => {
      clearTimeout(timer);
      task.interrupts.delete(cancel);
      signal?.removeEventListener("abort", cancelBySignal);
      resolve(ended(status, value));
    };
    const stop = (status: Status, reason: unknown) => {
      end(status, reason);
      execution.abort(reason);
    };
    const cancel = (reason: unknown) => stop("cancelled", reason);
    const cancelBySignal = () => cancel(signal?.reason);
    const timeOut = () => {
      const reason = `${permit.tool} did not finish within ${permit.timeoutMs / 1000} s. It may still have had its effect: check before trying again.`;
      stop("timeout", new ToolTimeoutError(reason));
    };
    const timer = setTimeout(timeOut, Math.min(permit.timeoutMs, MAX_TIMER_MS));
    task.interrupts.add(cancel);
    signal?.addEventListener("abort", cancelBySignal);
    Promise.resolve(running).then(
      (result) => end("ok", result),
      (error) => end("error", error),
    );
  });
}
