import { GatehouseError } from "@/lib/runtime/errors";
import type { Task } from "@/lib/runtime/task";
import { textOf } from "@/lib/runtime/text";
import { editNotice, jsonOrText } from "./shared";

interface ToolCallRequest {
  toolCall: { name: string; args: unknown };
  runtime?: { signal?: AbortSignal };
}

/** A `ToolMessage` has `content`, and a `Command` has `update`. */
interface Answer {
  content?: unknown;
  update?: unknown;
  artifact?: unknown;
  status?: string;
}

/** For LangChain: `createAgent({ model, tools, middleware: [langChainGuard(task)] })`. Put it last, next to the tools. */
export function langChainGuard(task: Task) {
  return {
    name: "Gatehouse",
    async wrapToolCall<Request extends ToolCallRequest, Result extends object>(
      request: Request,
      handler: (request: Request) => Result | Promise<Result>,
    ): Promise<Result> {
      const { toolCall } = request;
      // A stand-in tool makes LangChain build the message, so that this package needs no copy of it.
      const message = async (content: unknown, { status, artifact }: Answer) => {
        const tool = { name: toolCall.name, invoke: async () => textOf(content) };
        return Object.assign(await handler({ ...request, tool }), { status, artifact });
      };

      let answer: (Result & Answer) | undefined;
      const forModel = () => answer?.content ?? answer?.update;
      try {
        const completed = await task.perform(
          toolCall.name,
          toolCall.args,
          async (args, { report }) => {
            answer = await handler({ ...request, toolCall: { ...toolCall, args } });
            report({ failed: answer.status === "error" });
            return forModel();
          },
          { signal: request.runtime?.signal, structured: jsonOrText },
        );
        const notice = editNotice(completed);
        if (answer && !notice && completed.result === forModel()) return answer;
        return message(notice ? `${notice}\n${textOf(completed.result)}` : completed.result, answer ?? {});
      } catch (error) {
        if (error instanceof GatehouseError) return message(error.reason, { status: "error" });
        throw error;
      }
    },
  };
}
