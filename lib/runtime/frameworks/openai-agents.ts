import { GatehouseError } from "@/lib/runtime/errors";
import type { Task } from "@/lib/runtime/task";
import { textOf } from "@/lib/runtime/text";
import { editNotice, jsonOrText, unguardable } from "./shared";

interface FunctionTool {
  type: string;
  name: string;
  invoke(runContext: unknown, input: string, details?: { signal?: AbortSignal }): Promise<unknown>;
}

/** For OpenAI Agents: `new Agent({ tools: guardOpenAiTools(task, tools) })`. A refusal is the tool's answer. */
export function guardOpenAiTools<Tool extends { type: string; name: string }>(
  task: Task,
  tools: readonly Tool[],
): Tool[] {
  return tools.map((tool) => {
    if (tool.type !== "function") throw unguardable(tool.name);
    // The tool still applies its own time-out. The runner's would also count the wait for an approver.
    return { ...tool, timeoutMs: undefined, invoke: guarded(task, tool as Tool & FunctionTool) };
  });
}

function guarded(task: Task, tool: FunctionTool): FunctionTool["invoke"] {
  return async (runContext, input, details) => {
    try {
      const completed = await task.perform(
        tool.name,
        // Text that is not JSON is denied and logged, like any other call that does not fit.
        jsonOrText(input),
        (args, { signal }) => tool.invoke(runContext, JSON.stringify(args), { ...details, signal }),
        { signal: details?.signal },
      );
      const notice = editNotice(completed);
      return notice ? `${notice}\n${textOf(completed.result)}` : completed.result;
    } catch (error) {
      if (error instanceof GatehouseError) return error.reason;
      throw error;
    }
  };
}
