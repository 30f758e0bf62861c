import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { argumentsDigest } from "@/lib/ledger/digest";
import type { Gatehouse } from "@/lib/runtime/gatehouse";
import type { HookRequest, ToolUse } from "@/lib/runtime/hooks/protocol";
import type { Permit, TaskState } from "@/lib/runtime/pipeline/types";
import { replaceFile } from "@/lib/runtime/replace-file";
import type { Task } from "@/lib/runtime/task";

const KEPT_TASKS = 20;
/** A call that the host's own prompt refuses never reports back. */
const KEPT_CALLS = 100;

/** A call that was let through, and whose result is still to come. */
export interface OpenCall {
  id?: string;
  name: string;
  digest: string;
  requestId: string;
  permit: Permit;
  notice?: string;
  /** A digest of its command, until the host has announced that a second time. */
  command?: string;
}

interface Saved {
  workspace?: string;
  /** The request id of the latest prompt. */
  current?: string;
  tasks: TaskState[];
  open: OpenCall[];
  /** Calls that an approver was asked about, by digest, with the request that asked. */
  asked: [digest: string, requestId: string][];
}

export function digestOf(value: unknown): string {
  return argumentsDigest("", value);
}

/** One session of a host: a task for each prompt. It is kept on disk, so that a new process carries on with it. */
export class Conversation {
  readonly asked: Map<string, string>;
  readonly open: OpenCall[];
  readonly #tasks: Map<string, Task>;
  #workspace: string | undefined;
  #current: string | undefined;

  constructor(
    readonly gatehouse: Gatehouse,
    private readonly file: string,
  ) {
    const saved = load(file);
    this.#workspace = saved.workspace;
    this.#current = saved.current;
    this.#tasks = new Map(saved.tasks.map((state) => [state.requestId, gatehouse.restore(state)]));
    this.open = saved.open;
    this.asked = new Map(saved.asked);
  }

  begin(request: HookRequest, text: string | undefined): void {
    const { cwd, prompt = randomUUID() } = request.origin;
    // A session can be resumed in another project.
    if (!`${cwd}/`.startsWith(`${this.#workspace}/`)) this.#workspace = cwd;
    this.#current = prompt;
    const known = this.#tasks.get(prompt);
    if (known) known.note({ role: "user", text: text ?? "" });
    else this.#start(request, prompt, text);
  }

  /** The task of an earlier request, if that is named and still kept, else of the prompt that the event belongs to. */
  taskOf(request: HookRequest, earlier?: string): Task {
    const { prompt, session } = request.origin;
    const requestId = earlier && this.#tasks.has(earlier) ? earlier : (prompt ?? this.#current ?? session);
    return this.#tasks.get(requestId) ?? this.#start(request, requestId);
  }

  /** The workspace stays where the session began, wherever the agent moves to. */
  contextOf({ origin, context, host }: HookRequest) {
    const { cwd, subagent, session } = origin;
    this.#workspace ??= cwd;
    return { host, session, subagent, cwd, workspace: origin.workspace ?? this.#workspace, ...context };
  }

  /** Takes the call that a result belongs to. A host may have tidied the arguments, so the name alone is a last resort. */
  close({ id, tool, alias = tool, args }: ToolUse): OpenCall | undefined {
    const digest = digestOf(args);
    const alike = this.open.filter((call) => call.name === alias && (!id || !call.id || call.id === id));
    const call =
      alike.find((one) => id && one.id === id) ?? alike.findLast((one) => one.digest === digest) ?? alike.at(-1);
    if (call) this.open.splice(this.open.indexOf(call), 1);
    return call;
  }

  save(): void {
    this.open.splice(0, this.open.length - KEPT_CALLS);
    for (const requestId of [...this.#tasks.keys()].slice(0, -KEPT_TASKS)) this.#tasks.delete(requestId);
    const saved: Saved = {
      workspace: this.#workspace,
      current: this.#current,
      tasks: [...this.#tasks.values()].map((task) => task.save()),
      open: this.open,
      asked: [...this.asked].slice(-KEPT_CALLS),
    };
    replaceFile(this.file, JSON.stringify(saved));
  }

  #start(request: HookRequest, requestId: string, input?: string): Task {
    const { agent, origin } = request;
    const context = { ...this.contextOf(request), subagent: undefined };
    const user = request.context.user ?? origin.user ?? (process.env.USER || undefined);
    const task = this.gatehouse.task({ agent, requestId, user, input, context });
    this.#tasks.set(requestId, task);
    return task;
  }
}

/** A power cut can leave the file empty, and the prompt that it told of is over then. */
function load(file: string): Saved {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    return { tasks: [], open: [], asked: [] };
  }
}
