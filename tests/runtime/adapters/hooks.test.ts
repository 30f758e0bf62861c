import { describe } from "vitest";
import { hookFor } from "@/tests/runtime/hooks/support";
import { TOOLS, testAdapter } from "./suite";

const blocksOf = (result) => [{ type: "text", text: JSON.stringify(result) }];
const inClaudesShape = (name, id, tool, args) => ({
  hook_event_name: name,
  session_id: "session",
  prompt_id: id,
  turn_id: id,
  cwd: "/srv/suite",
  tool_name: `mcp__shop__${tool}`,
  tool_input: args,
});

/** Each plays its host: what it sends around a call of the MCP server `shop`, and what it does with the answers. */
const HOSTS = {
  async "claude-code"(send, id, tool, args) {
    const before = (await send(inClaudesShape("PreToolUse", id, tool, args)))?.hookSpecificOutput ?? {};
    if (before.permissionDecision === "deny") return { text: before.permissionDecisionReason };
    const ranWith = before.updatedInput ?? args;
    const tool_response = blocksOf(TOOLS[tool].result);
    const after = await send({ ...inClaudesShape("PostToolUse", id, tool, ranWith), tool_response });
    const shown = after?.hookSpecificOutput.updatedToolOutput ?? tool_response;
    return { ranWith, text: `${before.additionalContext} ${shown[0].text}` };
  },

  async codex(send, id, tool, args) {
    const before = (await send(inClaudesShape("PreToolUse", id, tool, args))).hookSpecificOutput;
    if (before) return { text: before.permissionDecisionReason };
    const tool_response = { content: blocksOf(TOOLS[tool].result) };
    const after = await send({ ...inClaudesShape("PostToolUse", id, tool, args), tool_response });
    return { ranWith: args, text: after.decision === "block" ? after.reason : JSON.stringify(tool_response) };
  },

  async gemini(send, id, tool, args) {
    const mcp_context = { server_name: "shop", tool_name: tool };
    const event = { session_id: id, cwd: "/srv/suite", tool_name: `mcp_shop_${tool}`, mcp_context };
    const before = await send({ ...event, hook_event_name: "BeforeTool", tool_input: args });
    if (before.decision === "deny") return { text: before.reason };
    const ranWith = { ...args, ...before.hookSpecificOutput?.tool_input };
    const llmContent = [{ text: JSON.stringify(TOOLS[tool].result) }];
    const after = await send({
      ...event,
      hook_event_name: "AfterTool",
      tool_input: ranWith,
      tool_response: { llmContent },
    });
    const appended = `${llmContent[0].text} ${after.hookSpecificOutput?.additionalContext}`;
    return { ranWith, text: after.decision === "deny" ? after.reason : appended };
  },

  async cursor(send, id, tool, args) {
    const event = { conversation_id: "session", generation_id: id, workspace_roots: ["/srv/suite"] };
    const named = { mcp_server_name: "shop", tool_name: tool, tool_input: JSON.stringify(args) };
    const before = await send({ ...event, hook_event_name: "beforeMCPExecution", ...named });
    if (before.permission === "deny") return { text: before.agent_message };
    const tool_output = JSON.stringify({ content: blocksOf(TOOLS[tool].result) });
    const ran = { tool_name: `MCP:${tool}`, tool_input: args, tool_use_id: "call", tool_output };
    const after = await send({ ...event, hook_event_name: "postToolUse", ...ran });
    return { ranWith: args, text: JSON.stringify(after.updated_mcp_tool_output) ?? tool_output };
  },
};

describe.each(Object.keys(HOSTS))("%s", (host) => {
  const open = async ({ scene, requestId, context }) => {
    const { hook } = await hookFor(scene);
    const send = async (event) => {
      const { status, stderr, answer } = await hook(host, event, { words: ["--context", `tenant=${context.tenant}`] });
      if (status !== 0 || stderr) throw new Error(stderr);
      return answer;
    };
    return async (tool, args) => ({ ranWith: undefined, ...(await HOSTS[host](send, requestId, tool, args)) });
  };
  testAdapter(open, { prefix: "shop/", can: { edit: host === "claude-code" || host === "gemini" } });
});
