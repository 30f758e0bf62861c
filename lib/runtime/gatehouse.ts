import { messageOf } from "./errors";
import { loggedContext, RunningTask } from "./pipeline/running-task";
import type { Session } from "./pipeline/session";
import { newTaskState } from "./pipeline/task-state";
import type { ApprovalHandle, CallOptions, Completed, TaskOptions, TaskState, Tool } from "./pipeline/types";
import type { Presence } from "./presence";
import { Task } from "./task";
import { textOf } from "./text";
import { succeedsWithin } from "./timing";
import type { Transport } from "./transport";

/** Closing gives up on whatever makes no progress for this long. */
const STALLED_MS = 5000;

export interface ToolReport {
  /** Goes before each name, as `server/tool`. */
  server?: string;
  /** As in an MCP `tools/list` result. */
  tools: { name: string; description?: string; inputSchema: object }[];
}

interface Parts {
  session: Session;
  closing: AbortController;
  transport: Transport;
  /** Absent in a passive process. */
  presence?: Presence;
}

const open = new Set<Gatehouse>();

function closeForgotten(): void {
  for (const gatehouse of open) gatehouse.close().catch((error) => process.emitWarning(error));
}

/** A runtime's connection to the control plane. One serves any number of tasks, of all the key's agents. */
export class Gatehouse {
  readonly #parts: Parts;
  #closed: Promise<void> | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    if (open.size === 0) process.on("beforeExit", closeForgotten);
    open.add(this);
  }

  /** The id under which the console lists this runtime. */
  get id(): string {
    return this.#parts.session.id;
  }

  /** The key's own folder for its state. Undefined where no disk lasts. */
  get stateFolder(): string | undefined {
    return this.#parts.session.folder;
  }

  /** The agent's policy as it is in force here. Undefined while nothing is allowed to the agent. */
  agent(name: string) {
    const agent = this.#parts.session.source.agent(name);
    return typeof agent === "string" ? undefined : agent;
  }

  /** The organisation's guardrails as they are in force here. */
  get guardrails() {
    return this.#parts.session.source.held?.agents.guardrails;
  }

  /** Renews the policies now if the long poll has fallen behind, as it has after a sleep. Brief, and never throws. */
  async catchUp(): Promise<void> {
    const { source } = this.#parts.session;
    if (!source.isCurrent) await source.catchUp();
  }

  task(options: TaskOptions): Task {
    const task = new RunningTask(this.#parts.session, newTaskState(options));
    const { version, digest } = this.agent(options.agent) ?? {};
    const { context, type, scope } = task.state;
    const detail = type === undefined && scope === undefined ? undefined : { task_type: type, scope };
    const text = textOf(options.input) || undefined;
    task.recordIfAble({ type: "input", version, digest, text, context: loggedContext(context), detail });
    return new Task(task);
  }

  /** Tells the catalogue which tools this runtime sees. A new or changed one stays denied until someone reviews it. */
  async reportTools(body: ToolReport): Promise<void> {
    await this.#parts.session.api("POST /api/v1/catalogue/reports", { body });
  }

  /** Carries on with a task from its `save()`, or from a handle's `task`. */
  restore(state: TaskState): Task {
    if (typeof state?.taskId !== "string")
      throw new TypeError("Give a saved task or a handle, as an object: parse its JSON first.");
    return new Task(new RunningTask(this.#parts.session, structuredClone(state)));
  }

  /** Takes up a call that was left waiting. An approval is used once, however often its handle is resumed. */
  async resume<Args, Result>(
    handle: ApprovalHandle,
    run: Tool<Args, Result>,
    options?: CallOptions,
  ): Promise<Completed<Args, Result> & { task: Task }> {
    const { tool, args, reason, context } = handle;
    const task = this.restore(handle.task);
    return { ...(await task.perform(tool, args as Args, run, { reason, context, ...options })), task };
  }

  /** Resolves once the server has every event so far, also those that other processes left in the state folder. */
  async flush(): Promise<void> {
    const { journal } = this.#parts.session;
    const drained = journal.drain();
    const settled = drained.catch(() => {});
    let before = journal.deliveredBytes;
    while (!(await succeedsWithin(STALLED_MS, settled))) {
      if (journal.deliveredBytes === before) throw new Error("Gatehouse has stopped answering.");
      before = journal.deliveredBytes;
    }
    await drained;
  }

  /** Ends all waiting, flushes and signs off. What can't be sent stays in the spool; with no spool, that throws. */
  close(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  async #close(): Promise<void> {
    const { session, closing, transport, presence } = this.#parts;
    const { calls, journal, limiter } = session;
    open.delete(this);
    if (open.size === 0) process.off("beforeExit", closeForgotten);
    closing.abort();
    try {
      const idle = new Promise<void>((resolve) => {
        calls.onIdle = resolve;
      });
      if (calls.count > 0) await succeedsWithin(STALLED_MS, idle);
      await succeedsWithin(STALLED_MS, limiter.close());
      if (!presence) return;
      await this.flush();
      await succeedsWithin(STALLED_MS, presence.signOff());
    } catch (error) {
      if (!journal.isLasting) throw error;
      session.warn(`Some events wait in the spool for the next run. ${messageOf(error)}`);
    } finally {
      presence?.stop();
      await journal.close();
      transport.close();
    }
  }
}
