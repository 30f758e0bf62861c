import { compileFilters } from "@/lib/filters";
import type { PlanStep } from "@/lib/ledger/event";
import { requiresReview } from "@/lib/policy/review";
import { messageOf, WithheldError } from "./errors";
import { expectObject } from "./misuse";
import { Attempt } from "./pipeline/attempt";
import { authorize } from "./pipeline/authorize";
import { execute, type Run } from "./pipeline/execute";
import { report } from "./pipeline/report";
import { measure, type RunningTask } from "./pipeline/running-task";
import type {
  AuthorizeOptions,
  CallOptions,
  Completed,
  Ending,
  Permit,
  ReportOptions,
  TaskState,
  Tool,
  Usage,
} from "./pipeline/types";
import { textOf } from "./text";
import { succeedsWithin } from "./timing";

const SEND_WITHIN_MS = 5000;

export interface Artifact {
  name: string;
  /** Where it can be found. */
  uri?: string;
  mediaType?: string;
  bytes?: number;
  sha256?: string;
  /** Its text, for a reviewer. The log masks it, and keeps about 64,000 characters. */
  content?: string;
}

export interface FinishOptions<Output> {
  output?: Output;
  error?: unknown;
  /** Asks for a review where the policy doesn't. It can't waive one. */
  review?: boolean;
}

export interface Finished<Output> {
  output?: Output;
  /** Present when a person will review the task. */
  status?: "review_required";
}

/** One piece of an agent's work, from the user's request to the final answer. */
export class Task {
  readonly #task: RunningTask;

  constructor(task: RunningTask) {
    this.#task = task;
  }

  /** For the runtime's own tools, which record events and ask about the policy. */
  static running(task: Task): RunningTask {
    return task.#task;
  }

  get requestId(): string {
    return this.#task.state.requestId;
  }

  /** Whether it has read content that seems to steer the model, after which its sensitive calls need approval. */
  get flagged(): boolean {
    return this.#task.state.flagged;
  }

  /** What the agent means to do, which approvers and auditors see beside what it did. */
  plan(steps: readonly PlanStep[]): void {
    const usage = "task.plan([{ tool, reason }])";
    if (!Array.isArray(steps)) throw new TypeError(`Give a list, as in ${usage}.`);
    for (const step of steps) expectObject(step, usage);
    const listed = steps.map(({ tool, reason }) => ({
      tool: textOf(tool),
      reason: reason ? textOf(reason) : undefined,
    }));
    this.#task.recordIfAble({ type: "plan", steps: listed });
  }

  note(note: { role: string; text: string }): void {
    expectObject(note, "task.note({ role, text })");
    const { role, text } = note;
    this.#task.recordIfAble({ type: "note", role: textOf(role).slice(0, 40), text: textOf(text) });
  }

  /** What a model's turn used. It counts toward the task's limits. */
  usage(usage: Usage & { model?: string }): void {
    const { tokens, cost, networkBytes } = this.#task.spend(usage);
    const detail = { model: usage.model, network_bytes: networkBytes };
    this.#task.recordIfAble({ type: "note", role: "usage", tokens, cost, detail });
  }

  artifact({ name, uri, mediaType, bytes, sha256, content }: Artifact): void {
    const detail = { uri, media_type: mediaType, sha256, content };
    this.#task.recordIfAble({ type: "artifact", text: textOf(name), output_bytes: measure(bytes), detail });
  }

  /** Runs the tool if the call is allowed or approved, and throws a `RefusedError` if not. */
  call<Args, Result>(tool: string, args: Args, run: Tool<Args, Result>, options?: CallOptions): Promise<Result> {
    return this.perform(tool, args, run, options).then(({ result }) => result);
  }

  /** As `call`, but it also tells what ran. */
  async perform<Args, Result>(
    tool: string,
    args: Args,
    run: Tool<Args, Result>,
    options: CallOptions = {},
  ): Promise<Completed<Args, Result>> {
    if (typeof run !== "function") throw new TypeError("The third argument must be the function that runs the tool.");
    const task = this.#task;
    const { calls, journal } = task.session;
    const attempt = new Attempt(task, tool, options);
    calls.count++;
    try {
      const permit = (await authorize(attempt, args, true)) as Completed<Args, Result>;
      const { isError, value } = report(task, permit, await execute(task, permit, run, options.signal), options);
      if (!journal.isLasting) await this.#send();
      if (isError) throw value;
      permit.result = value as Result;
      return permit;
    } finally {
      attempt.release?.();
      if (--calls.count === 0) calls.onIdle?.();
    }
  }

  /** The first half of `call`, for a host that runs the tool itself. Run `permit.args`, once, and then `report`. */
  async authorize<Args>(tool: string, args: Args, options: AuthorizeOptions = {}): Promise<Permit<Args>> {
    const { calls } = this.#task.session;
    calls.count++;
    try {
      return (await authorize(new Attempt(this.#task, tool, options), args, false)) as Permit<Args>;
    } finally {
      if (--calls.count === 0) calls.onIdle?.();
    }
  }

  /** The second half. It returns the filtered result, or throws the filtered error, as `call` would. */
  async report<Result>(permit: Permit, ending: Ending<Result>, options: ReportOptions = {}): Promise<Result> {
    const how = "error" in ending ? { status: "error", value: ending.error } : { status: "ok", value: ending.result };
    const run = { ...how, facts: ending, durationMs: ending.durationMs } as Run;
    const { isError, value } = report(this.#task, permit, run, options);
    await this.#send();
    if (isError) throw value;
    return value as Result;
  }

  /** Ends the task. Show the user the `output` that this returns: it has been through the outbound filters. */
  async finish<Output>(ending: FinishOptions<Output> = {}): Promise<Finished<Output>> {
    expectObject(ending, "task.finish({ output })");
    const { output, error, review } = ending;
    const task = this.#task;
    const agent = task.session.source.held?.agents.get(task.state.agent);
    const filters = typeof agent === "object" ? agent.filters : compileFilters();
    const { value, hits, blocked } = filters.outbound(output);
    const step = ++task.state.step;
    task.ended ??= "finished";
    task.recordHits("out", hits, { step });
    const failure = error === undefined ? undefined : messageOf(error);
    const isReviewed = review || (typeof agent === "object" && requiresReview(agent.policy.document, task.state.type));
    const status = isReviewed ? "review_required" : blocked ? "withheld" : error === undefined ? "ok" : "error";
    task.recordIfAble({ type: "output", step, status, text: textOf(value) || undefined, error: blocked ?? failure });
    if (!task.session.journal.isLasting) await task.session.journal.flush();
    if (blocked) throw new WithheldError(blocked);
    return status === "review_required" ? { output: value, status } : { output: value };
  }

  /** Stops the task's calls and withdraws its requests. It throws if the server could not be told. */
  async cancel(reason = "The task was cancelled."): Promise<void> {
    const task = this.#task;
    const { agent, requestId, taskId } = task.state;
    if (task.ended !== "cancelled") task.recordIfAble({ type: "output", status: "cancelled", reason: textOf(reason) });
    task.ended = "cancelled";
    for (const interrupt of [...task.interrupts]) interrupt(new DOMException(reason, "AbortError"));
    const body = { agent, request_id: requestId, task_id: taskId };
    await task.session.api("POST /api/v1/approvals/withdraw", { body });
    await this.#send();
  }

  /** For `gatehouse.restore`, in another process. */
  save(): TaskState {
    return structuredClone(this.#task.state);
  }

  /** A result that can't be sent yet is still returned: an error would invite running the tool twice. */
  async #send(): Promise<void> {
    const { journal, warn } = this.#task.session;
    if (journal.isLasting || (await succeedsWithin(SEND_WITHIN_MS, journal.flush()))) return;
    warn("Events could not be sent to Gatehouse. They are lost if this process ends before it is back.");
  }
}
