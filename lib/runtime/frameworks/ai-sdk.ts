import type { Task } from "@/lib/runtime/task";
import { editNotice, unguardable } from "./shared";

/** The parts of an AI SDK tool that matter here, so that this package needs no copy of the SDK. */
interface AiTool {
  execute?(input: unknown, options: { abortSignal?: AbortSignal }): unknown;
  toModelOutput?(options: { output: unknown }): unknown;
}

/** For the Vercel AI SDK: `generateText({ model, tools: guardAiTools(task, tools) })`. A refusal is the tool's error. */
export function guardAiTools<Tools extends Record<string, object>>(task: Task, tools: Tools): Tools {
  return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, guarded(task, name, tool)])) as Tools;
}

function guarded(task: Task, name: string, tool: AiTool): AiTool {
  const { execute, toModelOutput } = tool;
  if (!execute) throw unguardable(name);
  return {
    ...tool,
    async execute(input, options) {
      const completed = await task.perform(
        name,
        input,
        (args, { signal }) => finalValue(execute.call(tool, args, { ...options, abortSignal: signal })),
        { signal: options.abortSignal },
      );
      const notice = editNotice(completed);
      return notice ? { gatehouse_notice: notice, result: completed.result } : completed.result;
    },
    toModelOutput:
      toModelOutput &&
      ((options) =>
        "gatehouse_notice" in Object(options.output)
          ? { type: "json", value: options.output }
          : toModelOutput.call(tool, options)),
  };
}

/** A streaming tool's earlier values are dropped: only what the filters have read may be passed on. */
async function finalValue(output: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>);
  return last;
}
