import * as z from "zod";
import { planStep } from "@/lib/ledger/event";
import { own } from "@/lib/policy/json";
import { messageOf, RefusedError } from "@/lib/runtime/errors";
import type { GuardedTool } from "@/lib/runtime/guards";
import type { CallOptions } from "@/lib/runtime/pipeline/types";
import type { Task } from "@/lib/runtime/task";
import { textOf } from "@/lib/runtime/text";
import { PLAN, STOP } from "./briefing";
import type { Reply, ToolCall } from "./converse";

const MOST_REPEATS = 3;
const statedPlan = z.object({ steps: z.array(planStep).min(1) });

export interface Refusal {
  tool: string;
  reason: string;
}

/** Takes the model's calls one at a time, and knows when the task can go no further. */
export class Steps {
  readonly refused: Refusal[] = [];
  /** The permission for want of which the task has stopped. */
  lacks: string | undefined;
  hasActed = false;
  #hasPlan = false;
  readonly #repeats = new Map<string, number>();

  constructor(
    private readonly task: Task,
    private readonly tools: Record<string, GuardedTool>,
    private readonly options: CallOptions,
    private readonly tell: (line: string) => void,
  ) {}

  async take(calls: ToolCall[], reason: string | undefined): Promise<Reply[]> {
    const actions = calls.filter(({ toolName }) => toolName !== PLAN && toolName !== STOP);
    const replies: Reply[] = [];
    for (const call of calls) {
      if (this.lacks !== undefined) break;
      if (call.toolName === PLAN) replies.push(this.#plan(call));
      else if (call.toolName === STOP) this.lacks = textOf(Object(call.input).permission) || "The model did not say.";
      else {
        const unstated = "The model stated no plan. This is among its first calls.";
        if (!this.#hasPlan) this.task.plan(actions.map(({ toolName }) => ({ tool: toolName, reason: unstated })));
        this.#hasPlan = true;
        replies.push(await this.#act(call, reason));
      }
    }
    return replies;
  }

  #plan(call: ToolCall): Reply {
    const steps = statedPlan.safeParse(call.input).data?.steps;
    if (!steps) return { call, text: "A plan is a list of steps, each with a tool and a reason.", isError: true };
    this.task.plan(steps);
    this.#hasPlan = true;
    this.tell(`plan     ${steps.map(({ tool }) => tool).join(", ")}`);
    return { call, text: "The plan is logged." };
  }

  async #act(call: ToolCall, reason: string | undefined): Promise<Reply> {
    const { toolName: name, input } = call;
    const options = { ...this.options, reason };
    const tool = own(this.tools, name);
    this.hasActed = true;
    try {
      const result = await (tool
        ? tool.call(input, options)
        : this.task.call(name, input, () => {}, { ...options, objection: () => `There is no tool ${name} here.` }));
      this.tell(`ran      ${name}`);
      return { call, text: textOf(result) };
    } catch (error) {
      if (error instanceof RefusedError) this.#noteRefusal(call, error);
      else this.tell(`failed   ${name}: ${messageOf(error)}`);
      return {
        call,
        text: `${error instanceof RefusedError ? "Refused" : "Failed"}: ${messageOf(error)}`,
        isError: true,
      };
    }
  }

  #noteRefusal({ toolName: tool, input }: ToolCall, error: RefusedError): void {
    const { code, reason } = error;
    // No other call would fare better.
    if (code === "unavailable" || code === "cancelled") throw error;
    this.refused.push({ tool, reason });
    this.tell(`refused  ${tool}: ${reason}`);
    const same = textOf([tool, input]);
    const repeats = (this.#repeats.get(same) ?? 0) + 1;
    this.#repeats.set(same, repeats);
    if (repeats >= MOST_REPEATS) this.lacks = `${tool} was refused ${repeats} times. ${reason}`;
  }
}
