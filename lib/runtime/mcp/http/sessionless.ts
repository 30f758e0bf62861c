import type { IncomingMessage, ServerResponse } from "node:http";
import { createMcpHandler, type McpHttpHandler } from "@modelcontextprotocol/server";
import type { JsonObject } from "@/lib/policy/json";
import { type Caller, Connection } from "@/lib/runtime/mcp/caller";
import type { Gateway } from "@/lib/runtime/mcp/gateway";
import { CallLane } from "@/lib/runtime/mcp/serve/call-lane";
import { MODERN, modernRevision } from "@/lib/runtime/mcp/serve/revisions";
import { createServer } from "@/lib/runtime/mcp/serve/server";
import { endAnswer, sendOn, takesBothAnswers } from "./answer";

const CHANGES: Record<string, "toolsChanged" | "promptsChanged" | "resourcesChanged"> = {
  "notifications/tools/list_changed": "toolsChanged",
  "notifications/prompts/list_changed": "promptsChanged",
  "notifications/resources/list_changed": "resourcesChanged",
};

/** Stands for a session in the newer revision, which has none: all that one caller sends until it falls idle. */
export class Sessionless {
  readonly handler: McpHttpHandler;
  readonly connection: Connection;
  usedAt = performance.now();
  open = 0;
  /** Opens with the SDK's first server for this caller. */
  #lane: CallLane | undefined;

  constructor(
    private readonly gateway: Gateway,
    caller: Caller,
    private readonly onClose: () => void,
  ) {
    this.connection = new Connection(caller);
    const serverForRequest = () => {
      const server = createServer(gateway, this.connection, "modern");
      this.#lane ??= new CallLane(gateway, this.connection, modernRevision(server, gateway));
      return server;
    };
    this.handler = createMcpHandler(serverForRequest, { legacy: "reject" });
    this.connection.channel = {
      notify: (method) => CHANGES[method] && this.handler.notify[CHANGES[method]](),
      ask: () => Promise.reject(new Error("The client can be asked only during a call.")),
    };
    gateway.connections.add(this.connection);
  }

  /** Returns false when the message is for the SDK's handler, which also words every refusal. */
  takes(message: JsonObject, request: IncomingMessage, response: ServerResponse): boolean {
    const { headers } = request;
    const lane = this.#lane;
    if (!lane?.accepts(message) || !takesBothAnswers(request)) return false;
    // A proxy in front may have judged the request by these.
    const isAnnounced = headers["mcp-method"] === message.method && headers["mcp-name"] === message.params.name;
    if (!isAnnounced || headers["mcp-protocol-version"] !== MODERN) return false;
    response.on("close", () => lane.cancel(response));
    void lane
      .run(message, { send: (sent) => sendOn(response, sent), header: (name) => headers[name], key: response })
      .then(() => endAnswer(response));
    return true;
  }

  close(): Promise<void> {
    this.#lane?.cancelAll();
    this.gateway.connections.delete(this.connection);
    this.onClose();
    return this.handler.close();
  }
}
