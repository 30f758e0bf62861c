import { own } from "@/lib/policy/json";
import { messageOf, WithheldError } from "@/lib/runtime/errors";
import type { Gatehouse } from "@/lib/runtime/gatehouse";
import { builtInTools, listWrites } from "@/lib/runtime/guards";
import type { TaskIdentity } from "@/lib/runtime/pipeline/types";
import type { Task } from "@/lib/runtime/task";
import { briefing, LOOP_TOOLS } from "./briefing";
import { Conversation } from "./converse";
import type { Model } from "./model";
import { type Refusal, Steps } from "./steps";

export interface RunOptions extends TaskIdentity {
  input: string;
  model: Model;
  maxTurns: number;
  signal: AbortSignal;
  /** Told of each step as it happens. */
  tell(line: string): void;
}

export interface RunResult {
  request_id: string;
  /** `error` only when it failed before any call, so that there is nothing to review. */
  status: "review_required" | "error";
  output?: string;
  /** The permission for want of which it stopped. */
  lacks?: string;
  error?: string;
  refused: Refusal[];
  artifacts: string[];
  tokens: number;
}

/** The reference loop: brief the model, then judge and run what it asks for, until it answers or can't go on. */
export async function runTask(gatehouse: Gatehouse, options: RunOptions): Promise<RunResult> {
  const { model, maxTurns, signal, tell, ...given } = options;
  const { agent, type } = given;
  const document = gatehouse.agent(agent)?.policy.document;
  if (!document) throw new Error(`This key has no published policy for the agent ${agent}.`);
  if (type !== undefined && !own(document.tasks, type)) throw new Error(`${agent}'s policy has no task type ${type}.`);

  const input = model.withoutSecrets(given.input);
  const task = gatehouse.task({ ...given, input });
  const { requestId } = task;
  const tools = builtInTools(task);
  const scope = type === undefined ? undefined : own(document.tasks, type)?.scope?.tools;
  const offered = Object.entries(tools).filter(
    ([name]) => own(document.tools, name) && (scope?.includes(name) ?? true),
  );
  const workspace = document.workspace ?? String(given.context?.workspace);
  const system = briefing(document, { requestId, workspace, type, maxTurns, tools: offered.map(([name]) => name) });
  const conversation = new Conversation(task, model, {
    system,
    input,
    tools: { ...LOOP_TOOLS, ...Object.fromEntries(offered) },
  });
  const onWaiting = ({ tool }: { tool: string }) => tell(`waiting  ${tool} needs an approver`);
  const steps = new Steps(task, tools, { signal, knownSecrets: model.secrets, onWaiting }, tell);

  async function work(): Promise<string | undefined> {
    for (let turn = 0; turn < maxTurns; turn++) {
      const most = gatehouse.agent(agent)?.limits?.tokens_per_task;
      if (typeof most === "number" && task.save().tokens >= most) {
        steps.lacks = `More than the ${most} tokens that limits.tokens_per_task allows.`;
      }
      if (steps.lacks !== undefined) return undefined;
      const { text, calls } = await conversation.next(signal);
      if (calls.length === 0) return text;
      if (text) task.note({ role: "assistant", text });
      conversation.answer(await steps.take(calls, text || undefined));
    }
    if (steps.lacks === undefined) throw new Error(`The model had not finished after ${maxTurns} turns.`);
    return undefined;
  }

  const ending = await work().then(
    (output) => ({ output, error: undefined }),
    (error) => ({ output: undefined, error: signal.aborted ? "The run was interrupted." : messageOf(error) }),
  );
  // An approver must not be left with a request that nobody waits for.
  if (signal.aborted) await task.cancel(ending.error).catch((error) => tell(`warning  ${messageOf(error)}`));
  const { taskId, tokens } = task.save();
  const writes = steps.hasActed
    ? listWrites(gatehouse, { requestId }).filter(({ task }) => task.taskId === taskId)
    : [];
  return {
    request_id: requestId,
    ...(await finish(task, steps, ending)),
    refused: steps.refused,
    artifacts: [...new Set(writes.map(({ path }) => path).reverse())],
    tokens,
  };
}

async function finish(task: Task, { lacks, hasActed }: Steps, ending: { output?: string; error?: string }) {
  const error = ending.error ?? (lacks && `It stopped for want of a permission: ${lacks}`);
  try {
    const { output, status } = await task.finish({ output: ending.output, error, review: hasActed || !ending.error });
    return { status: status ?? "error", output, lacks, error: ending.error } as const;
  } catch (failure) {
    if (!(failure instanceof WithheldError)) throw failure;
    return { status: "review_required", error: failure.reason } as const;
  }
}
