import { APICallError, generateText, type JSONSchema7, jsonSchema, type ModelMessage, type ToolResultPart } from "ai";
import { messageOf } from "@/lib/runtime/errors";
import type { Task } from "@/lib/runtime/task";
import type { Model } from "./model";

const TURN_WITHIN_MS = 5 * 60_000;
/** About 25,000 tokens, so that one lock file doesn't fill the model's window. */
const RESULT_CHARACTERS = 100_000;

export interface ToolCall {
  toolCallId: string;
  toolName: string;
  input: unknown;
}

export interface Reply {
  call: ToolCall;
  text: string;
  isError?: boolean;
}

type Offered = Record<string, { description: string; inputSchema: object }>;

/** The exchange with the model. No tool is handed to the AI SDK to run, so even a call of an unknown one is judged. */
export class Conversation {
  readonly #messages: ModelMessage[];

  constructor(
    private readonly task: Task,
    private readonly model: Model,
    private readonly opening: { system: string; input: string; tools: Offered },
  ) {
    this.#messages = [{ role: "user", content: opening.input }];
  }

  async next(abortSignal: AbortSignal): Promise<{ text: string; calls: ToolCall[] }> {
    const { model, opening } = this;
    const tools = Object.entries(opening.tools).map(([name, { description, inputSchema }]) => [
      name,
      { description, inputSchema: jsonSchema(inputSchema as JSONSchema7) },
    ]);
    const { text, toolCalls, usage, finishReason, response } = await generateText({
      model: model.language,
      maxOutputTokens: model.maxOutputTokens,
      system: opening.system,
      messages: this.#messages,
      tools: Object.fromEntries(tools),
      timeout: TURN_WITHIN_MS,
      abortSignal,
    }).catch((error) => {
      const status = APICallError.isInstance(error) && error.statusCode ? ` (HTTP ${error.statusCode})` : "";
      throw new Error(`The model failed${status}: ${model.withoutSecrets(messageOf(error)).slice(0, 1000)}`);
    });
    this.task.usage({ tokens: usage.totalTokens, model: model.name });
    // Half a call, such as a file with its end missing, must not run.
    if (finishReason === "length") throw new Error("The model's answer was cut off at its output limit.");
    if (finishReason === "content-filter") throw new Error("The model's provider withheld the answer.");
    this.#messages.push(...response.messages.filter(({ role }) => role === "assistant"));
    return { text, calls: toolCalls };
  }

  answer(replies: Reply[]): void {
    const content = replies.map(
      ({ call: { toolCallId, toolName }, text, isError }): ToolResultPart => ({
        type: "tool-result",
        toolCallId,
        toolName,
        output: { type: isError ? "error-text" : "text", value: cut(text) },
      }),
    );
    this.#messages.push({ role: "tool", content });
  }
}

function cut(text: string): string {
  if (text.length <= RESULT_CHARACTERS) return text;
  const rest = text.length - RESULT_CHARACTERS;
  return `${text.slice(0, RESULT_CHARACTERS).toWellFormed()}\n[Cut here. You have not seen the last ${rest} characters.]`;
}
