import type { ToolUse } from "@/lib/runtime/hooks/protocol";
import { argumentsOf, type Host, optionalNumber, optionalText, type Payload, requiredText } from "./host";

/** Some events give JSON as text. */
function parsed(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** Only beforeMCPExecution names an MCP tool's server, and it has no id. */
function toolUseOf(payload: Payload): ToolUse {
  const name = requiredText(payload, "tool_name");
  const args = argumentsOf(parsed(payload.tool_input));
  if (!name.startsWith("MCP:") && payload.hook_event_name !== "beforeMCPExecution") {
    return { tool: name, args, id: optionalText(payload.tool_use_id) };
  }
  const [, named, tool = name] = /^MCP:(?:([^:]+):)?(.+)$/.exec(name) ?? [];
  const server = optionalText(payload.mcp_server_name) ?? named;
  return { tool: server ? `${server}/${tool}` : `MCP:${tool}`, args, alias: `MCP:${tool}` };
}

/** Whether beforeMCPExecution will judge this call, where it is registered. */
export function awaitsMcpEvent({ hook_event_name: name, tool_name: tool }: Payload): boolean {
  return name === "preToolUse" && String(tool).startsWith("MCP:");
}

export const cursor: Host = {
  events: {
    beforeSubmitPrompt: ({ prompt }) => ({ kind: "prompt", text: optionalText(prompt) }),
    preToolUse: (payload) => ({ kind: "call", ...toolUseOf(payload), changes: "replace" }),
    beforeMCPExecution: (payload) => ({ kind: "call", ...toolUseOf(payload) }),
    beforeShellExecution: ({ command }) => ({ kind: "call", tool: "Shell", args: { command }, mayRepeat: true }),
    beforeReadFile: ({ file_path }) => ({ kind: "call", tool: "Read", args: { file_path } }),
    postToolUse(payload) {
      const { tool_output, duration } = payload;
      return {
        kind: "result",
        ...toolUseOf(payload),
        result: parsed(tool_output),
        durationMs: optionalNumber(duration),
      };
    },
    postToolUseFailure(payload) {
      if (payload.failure_type === "permission_denied") return undefined;
      return {
        kind: "result",
        ...toolUseOf(payload),
        error: optionalText(payload.error_message) ?? "The tool failed.",
      };
    },
    subagentStop: ({ subagent_type: type, summary }) => ({
      kind: "note",
      role: "sub-agent",
      text: `${type ?? "One"} finished. ${optionalText(summary) ?? ""}`.trim(),
    }),
    afterAgentResponse: ({ text }) => ({ kind: "finish", text: optionalText(text) }),
  },

  origin(payload) {
    const roots = [payload.workspace_roots].flat().flatMap((root) => optionalText(root) ?? []);
    const cwd = optionalText(payload.cwd) ?? roots[0];
    if (!cwd) throw new Error("The event has neither cwd nor workspace_roots. Open a folder in Cursor.");
    return {
      session: requiredText(payload, "conversation_id"),
      prompt: optionalText(payload.generation_id),
      cwd,
      workspace: roots.find((root) => `${cwd}/`.startsWith(`${root}/`)) ?? roots[0],
      user: optionalText(payload.user_email),
    };
  },

  answer(event, { refusal, approved, args, result, notice }, { hook_event_name: name }) {
    if (event.kind === "call") {
      if (refusal) return { permission: "deny", user_message: refusal, agent_message: refusal };
      return approved || args ? { permission: "allow", updated_input: args } : undefined;
    }
    if (event.kind !== "result" || name !== "postToolUse") return undefined;
    // Only an MCP tool's result can be replaced.
    const output = refusal ? { content: [{ type: "text", text: refusal }] } : result;
    return { updated_mcp_tool_output: event.alias ? output : undefined, additional_context: notice };
  },

  silence: {},
};
