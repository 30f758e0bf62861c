import { isCallToolResult, ProtocolError, SERVER_INFO_META_KEY, type Tool } from "@modelcontextprotocol/server";
import { isObject, type JsonObject, own } from "@/lib/policy/json";
import { MCP_METHODS } from "@/lib/policy/tools/mcp-built-in";
import { ApprovalPendingError, messageOf } from "@/lib/runtime/errors";
import { editNotice, jsonOrText } from "@/lib/runtime/frameworks/shared";
import type { Exchange } from "./caller";
import type { Gateway, Governed } from "./gateway";
import type { Upstream } from "./upstream/upstream";

const documentOf = (gateway: Gateway, upstream: Upstream, name: string) =>
  own(gateway.agent?.policy.document.tools, `${upstream.name}/${name}`);

/** The granted tools, in the policy's words wherever it has them. */
export function listTools(gateway: Gateway): Tool[] {
  return gateway.upstreams.flatMap((upstream) =>
    [...(upstream.tools?.values() ?? [])].flatMap((offered) => {
      const pinned = documentOf(gateway, upstream, offered.name);
      if (!pinned || !gateway.grants(upstream, offered.name) || own(MCP_METHODS, offered.name)) return [];
      const { title, description, inputSchema, outputSchema, annotations, icons } = offered;
      const output = pinned.output ?? outputSchema;
      return {
        name: gateway.publicName(upstream, offered.name),
        title,
        description: pinned.description ?? description,
        inputSchema: { ...(pinned.input ?? inputSchema), type: "object" },
        // A client would refuse a trimmed result for the fields that it lacks.
        outputSchema: pinned.returns || !outputSchema || output?.type !== "object" ? undefined : output,
        annotations,
        icons,
      } as Tool;
    }),
  );
}

/** Why a tool may not be called, whatever the policy says of its arguments. */
function objectionTo(gateway: Gateway, upstream: Upstream | undefined, name: string): string | undefined {
  if (!upstream) return `The tool ${name} is not granted: it belongs to none of this gateway's servers.`;
  const pinned = documentOf(gateway, upstream, name);
  if (!pinned) return undefined;
  if (own(MCP_METHODS, name)) return `${name} is an MCP method, and can't be called as a tool.`;
  if (!upstream.tools) return gateway.grants(upstream, name) ? upstream.failure : undefined;
  const offered = upstream.tools.get(name);
  if (!offered)
    return gateway.grants(upstream, name)
      ? `The server ${upstream.name} does not offer ${name} at present.`
      : undefined;
  if (pinned.description === undefined || pinned.description.trim() === (offered.description ?? "").trim())
    return undefined;
  return `The server's description of ${upstream.name}/${name} differs from the one in the policy. It stays denied until an admin reviews the change and publishes it.`;
}

/** A refusal or a failure is a tool error, so that the model reads its reason. */
export async function callTool(gateway: Gateway, params: JsonObject, exchange: Exchange): Promise<JsonObject> {
  if (typeof params.name !== "string") throw new ProtocolError(-32602, "tools/call needs the tool's name, as text.");
  const { upstream, name } = gateway.route(params.name);
  const tool = upstream ? `${upstream.name}/${name}` : name;
  const args = params.arguments ?? {};
  const objection = () => objectionTo(gateway, upstream, name);
  try {
    if (upstream && !upstream.isReady && gateway.grants(upstream, name)) await gateway.whenStarted([upstream]);
    const { workspace } = gateway.agent?.policy.document ?? {};
    const files = upstream?.filesystem?.prepare(name, args, exchange.connection.caller.context, workspace);
    const run: Governed["run"] = async (judged, forward, { report }) => {
      if (!upstream?.isReady) {
        await upstream?.settle();
        const late = objection();
        if (late) throw new Error(late);
      }
      const result = toolResult(await forward("tools/call", { name, arguments: files?.spell(judged) ?? judged }), tool);
      if (result.isError) report({ failed: true });
      return result;
    };
    const options = {
      objection,
      structured: upstream && documentOf(gateway, upstream, name)?.output ? structured : undefined,
      context: files?.context,
      disk: files?.disk,
      currentText: files?.currentText(),
    };
    const completed = await gateway.govern(exchange, { upstream, tool, args, options, run });
    const notice = editNotice(completed);
    const { result } = completed;
    return notice ? { ...result, content: [{ type: "text", text: notice }, ...(result.content as unknown[])] } : result;
  } catch (error) {
    return { content: [{ type: "text", text: reasonFor(error) }], isError: true };
  }
}

export function reasonFor(error: unknown): string {
  if (!(error instanceof ApprovalPendingError)) return messageOf(error);
  return `${error.handle.tool} has not run: it is still waiting for an approver. Call it again with exactly the same arguments to keep waiting. It runs once, when it is approved.`;
}

/** Only the fields that the filters know how to trim. */
function toolResult({ content, structuredContent, isError, _meta }: JsonObject, tool: string): JsonObject {
  const result: JsonObject = { content: content ?? (structuredContent === undefined ? undefined : []) };
  if (structuredContent !== undefined && structuredContent !== null) result.structuredContent = structuredContent;
  if (isError !== undefined && isError !== null) result.isError = isError;
  if (isObject(_meta)) {
    const { [SERVER_INFO_META_KEY]: _server, ...rest } = _meta;
    if (Object.keys(rest).length > 0) result._meta = rest;
  }
  if (Array.isArray(result.content) && (isPlainText(result) || isCallToolResult(result))) return result;
  throw new Error(`${tool} ran, but its server sent a result that is not MCP.`);
}

/** Most results are only text, and need no schema to tell. */
function isPlainText({ content, isError = false, _meta }: JsonObject): boolean {
  const isText = (block: unknown) =>
    isObject(block) && block.type === "text" && typeof block.text === "string" && Object.keys(block).length === 2;
  return typeof isError === "boolean" && _meta === undefined && (content as unknown[]).every(isText);
}

/** What a policy's `output` describes. */
function structured(result: unknown): unknown {
  const { structuredContent, content } = result as { structuredContent?: unknown; content: { text?: string }[] };
  return structuredContent ?? (content.length === 1 ? jsonOrText(content[0]?.text) : undefined);
}
