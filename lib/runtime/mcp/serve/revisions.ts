import {
  CLIENT_CAPABILITIES_META_KEY,
  type JSONRPCMessage,
  LOG_LEVEL_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  SERVER_INFO_META_KEY,
  type Server,
} from "@modelcontextprotocol/server";
import { isObject, type JsonObject } from "@/lib/policy/json";
import type { Channel, Exchange } from "@/lib/runtime/mcp/caller";
import type { Gateway } from "@/lib/runtime/mcp/gateway";
import { IDENTITY } from "@/lib/runtime/mcp/upstream/link";
import { channelOf } from "./server";

export type RequestId = string | number;
export type Send = (message: JSONRPCMessage) => void;

/** What differs between MCP's revisions in a tool call that goes past the SDK's dispatch. */
export interface Revision {
  isPlain(params: JsonObject): boolean;
  channel(id: RequestId, send: Send): Channel & Pick<Exchange, "logLevel">;
  shape(result: JsonObject): JsonObject;
}

export const MODERN = "2026-07-28";

function projected(server: Server, result: JsonObject): JsonObject {
  return result.structuredContent === undefined ? result : server.projectCallToolResult(result as never, undefined);
}

export function legacyRevision(server: Server): Revision {
  return {
    isPlain: () => server.getClientVersion() !== undefined,
    channel: (id) => channelOf(server, id),
    shape: (result) => projected(server, result),
  };
}

/** A call that wants logs, or in which a server may ask the client something, is left to the SDK. */
export function modernRevision(server: Server, gateway: Gateway): Revision {
  return {
    isPlain: ({ _meta: meta, requestState, inputResponses }) =>
      isObject(meta) &&
      meta[PROTOCOL_VERSION_META_KEY] === MODERN &&
      isObject(meta[CLIENT_CAPABILITIES_META_KEY]) &&
      (meta[LOG_LEVEL_META_KEY] ?? requestState ?? inputResponses) === undefined &&
      !gateway.mayAskClients,
    channel: (_id, send) => ({
      notify: (method, params) => send({ jsonrpc: "2.0", method, params }),
      ask: () => Promise.reject(new Error("The call began before the policy let the server ask.")),
      logLevel: false,
    }),
    shape: (result) =>
      Object.assign({}, projected(server, result), {
        resultType: "complete",
        _meta: Object.assign({ [SERVER_INFO_META_KEY]: IDENTITY }, result._meta),
      }),
  };
}
