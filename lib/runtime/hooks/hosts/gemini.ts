import type { ToolUse } from "@/lib/runtime/hooks/protocol";
import { argumentsOf, type Host, isRecord, optionalText, type Payload, replacementOf, requiredText } from "./host";

function toolUseOf(payload: Payload): ToolUse {
  // Gemini CLI adds this argument to every tool, for its own scheduler.
  const { wait_for_previous: _order, ...args } = argumentsOf(payload.tool_input);
  const { mcp_context: mcp } = payload;
  if (!isRecord(mcp)) return { tool: requiredText(payload, "tool_name"), args };
  return { tool: `${requiredText(mcp, "server_name")}/${requiredText(mcp, "tool_name")}`, args };
}

/** What the model is given: text, or a list of parts. */
function contentOf(content: unknown): unknown {
  const isText = Array.isArray(content) && content.every((part) => isRecord(part) && typeof part.text === "string");
  return isText ? content.map((part) => part.text).join("\n") : content;
}

export const gemini: Host = {
  events: {
    BeforeAgent: ({ prompt }) => ({ kind: "prompt", text: optionalText(prompt) }),
    BeforeTool: (payload) => ({ kind: "call", ...toolUseOf(payload), changes: "merge" }),
    AfterTool(payload) {
      const { tool_response: response } = payload;
      const { llmContent = response, error } = isRecord(response) ? response : {};
      return { kind: "result", ...toolUseOf(payload), result: contentOf(llmContent), failed: Boolean(error) };
    },
    AfterAgent: ({ prompt_response }) => ({ kind: "finish", text: optionalText(prompt_response) }),
  },

  origin: (payload) => ({
    session: requiredText(payload, "session_id"),
    cwd: requiredText(payload, "cwd"),
    workspace: optionalText(process.env.GEMINI_PROJECT_DIR),
  }),

  answer(event, verdict) {
    const { refusal, args, notice } = verdict;
    if (event.kind === "call") {
      if (refusal) return { decision: "deny", reason: refusal };
      return args && { hookSpecificOutput: { hookEventName: "BeforeTool", tool_input: args } };
    }
    const replacement = replacementOf(verdict);
    if (replacement) return { decision: "deny", reason: [notice, replacement].join(" ").trim() };
    return notice ? { hookSpecificOutput: { hookEventName: "AfterTool", additionalContext: notice } } : undefined;
  },

  silence: {},
};
