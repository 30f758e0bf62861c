import type { ToolUse, Verdict } from "@/lib/runtime/hooks/protocol";
import { argumentsOf, type Host, isRecord, optionalNumber, optionalText, type Payload, requiredText } from "./host";

/** Fields by which Claude Code tells one form of a result from another. */
const SHAPE_FIELDS = new Set(["type", "mode", "status", "filePath"]);

/** Codex names its tools in the same way. */
export function toolUseOf(payload: Payload): ToolUse {
  const args = { ...argumentsOf(payload.tool_input) };
  // Models often spell out this default, which asks for nothing.
  if (payload.tool_name === "Bash" && args.dangerouslyDisableSandbox === false) delete args.dangerouslyDisableSandbox;
  return { tool: policyName(payload), args, id: optionalText(payload.tool_use_id) };
}

/** `mcp__server__tool` is `server/tool`. Only the server's own name can settle where one with `__` in it ends. */
function policyName(payload: Payload): string {
  const name = requiredText(payload, "tool_name");
  const server = isRecord(payload.mcp_server) && optionalText(payload.mcp_server.name)?.replace(/[^\w-]/g, "_");
  if (server && name.startsWith(`mcp__${server}__`)) return `${server}/${name.slice(server.length + 7)}`;
  return name.replace(/^mcp__(.+?)__/, "$1/");
}

export const SHARED_EVENTS: Host["events"] = {
  UserPromptSubmit: ({ prompt }) => ({ kind: "prompt", text: optionalText(prompt) }),
  SubagentStart: ({ agent_type }) => ({ kind: "note", role: "sub-agent", text: `${agent_type ?? "One"} started.` }),
  SubagentStop: ({ agent_type, last_assistant_message: text }) => ({
    kind: "note",
    role: "sub-agent",
    text: `${agent_type || "One"} finished. ${optionalText(text) ?? ""}`.trim(),
  }),
  Stop: ({ last_assistant_message }) => ({ kind: "finish", text: optionalText(last_assistant_message) }),
};

export function subagentOf({ agent_id, agent_type }: Payload): string | undefined {
  return agent_id ? (optionalText(agent_type) ?? optionalText(agent_id)) : undefined;
}

export function denial(reason: string) {
  const decision = { permissionDecision: "deny", permissionDecisionReason: reason };
  return { hookSpecificOutput: { hookEventName: "PreToolUse", ...decision } };
}

export const claudeCode: Host = {
  events: {
    ...SHARED_EVENTS,
    PreToolUse: (payload) => ({ kind: "call", ...toolUseOf(payload), changes: "replace" }),
    PostToolUse(payload) {
      const { tool_response: response, duration_ms } = payload;
      const result = isMcpContent(payload) ? { content: response } : response;
      return { kind: "result", ...toolUseOf(payload), result, durationMs: optionalNumber(duration_ms) };
    },
    PostToolUseFailure(payload) {
      const error = optionalText(payload.error) ?? "The tool failed.";
      const code = /^Exit code (\d+)/.exec(error)?.[1];
      const facts = { exitCode: code ? Number(code) : undefined, durationMs: optionalNumber(payload.duration_ms) };
      return { kind: "result", ...toolUseOf(payload), error, ...facts };
    },
    StopFailure: ({ error }) => ({ kind: "finish", error: optionalText(error) ?? "The turn failed." }),
  },

  origin: (payload) => ({
    session: requiredText(payload, "session_id"),
    prompt: optionalText(payload.prompt_id),
    cwd: requiredText(payload, "cwd"),
    workspace: optionalText(process.env.CLAUDE_PROJECT_DIR),
    subagent: subagentOf(payload),
  }),

  answer(event, verdict, payload) {
    const { refusal, approved, args, notice, result } = verdict;
    if (event.kind === "call") {
      if (refusal) return denial(refusal);
      if (!approved && !args) return undefined;
      // Only an approver's word stands in for the host's own prompt.
      const decision = approved && { permissionDecision: "allow", permissionDecisionReason: "Approved in Gatehouse." };
      const change = { updatedInput: args, additionalContext: notice };
      return { hookSpecificOutput: { hookEventName: "PreToolUse", ...decision, ...change } };
    }
    if (payload.hook_event_name !== "PostToolUse" || (!refusal && result === undefined)) return undefined;
    const change = { updatedToolOutput: outputOf(verdict, payload), additionalContext: refusal };
    return { hookSpecificOutput: { hookEventName: "PostToolUse", ...change } };
  },
};

function isMcpContent({ tool_name, tool_response }: Payload): boolean {
  return String(tool_name).startsWith("mcp__") && Array.isArray(tool_response);
}

/** A built-in tool's result keeps its shape, which Claude Code relies on. */
function outputOf({ refusal, result }: Verdict, payload: Payload): unknown {
  const { tool_name: tool, tool_response: response } = payload;
  if (!refusal) return isMcpContent(payload) && isRecord(result) ? result.content : result;
  if (String(tool).startsWith("mcp__")) return [{ type: "text", text: refusal }];
  if (!isRecord(response)) return refusal;
  if (tool !== "Read") return emptied(response);
  const filePath = argumentsOf(payload.tool_input).file_path;
  return { type: "text", file: { filePath, content: refusal, numLines: 1, startLine: 1, totalLines: 1 } };
}

function emptied(value: unknown): unknown {
  if (typeof value === "string") return "";
  if (Array.isArray(value)) return [];
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).map(([name, field]) => [name, SHAPE_FIELDS.has(name) ? field : emptied(field)]);
  return Object.fromEntries(fields);
}
