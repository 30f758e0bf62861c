import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import {
  type JSONRPCMessage,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import type { JsonObject } from "@/lib/policy/json";
import { type Caller, Connection } from "@/lib/runtime/mcp/caller";
import type { Gateway } from "@/lib/runtime/mcp/gateway";
import { CallLane, type RequestId } from "@/lib/runtime/mcp/serve/call-lane";
import { channelOf, createServer } from "@/lib/runtime/mcp/serve/server";

/** The SDK's transport, but for the lane's calls, which are answered straight on their HTTP response. */
class SessionTransport extends WebStandardStreamableHTTPServerTransport {
  readonly responses = new Map<RequestId | undefined, ServerResponse>();

  override async send(message: JSONRPCMessage, options?: { relatedRequestId?: RequestId }): Promise<void> {
    const isAnswer = !("method" in message);
    const response = this.responses.get(isAnswer ? message.id : options?.relatedRequestId);
    if (!response) return super.send(message, options);
    const json = JSON.stringify(message);
    if (isAnswer && !response.headersSent) {
      response
        .writeHead(200, { "content-type": "application/json", "content-length": Buffer.byteLength(json) })
        .end(json);
    } else {
      openStream(response).write(`event: message\ndata: ${json}\n\n`);
    }
  }
}

function openStream(response: ServerResponse): ServerResponse {
  if (response.headersSent) return response;
  return response.writeHead(200, {
    "content-type": "text/event-stream",
    "cache-control": "no-cache",
    "x-accel-buffering": "no",
  });
}

/** A 2025 client's session. Only the caller who opened it may use it. */
export class Session {
  readonly id = randomUUID();
  readonly transport = new SessionTransport({ sessionIdGenerator: () => this.id });
  readonly connection: Connection;
  usedAt = performance.now();
  /** Its open requests and streams. */
  open = 0;
  readonly #server: Server;
  readonly #lane: CallLane;

  constructor(gateway: Gateway, caller: Caller, onClose: () => void) {
    this.connection = new Connection(caller);
    this.#server = createServer(gateway, this.connection, "legacy");
    this.#lane = new CallLane(gateway, this.connection, this.#server, this.transport);
    this.connection.channel = channelOf(this.#server);
    gateway.connections.add(this.connection);
    this.#server.onclose = () => {
      this.#lane.cancelAll();
      gateway.connections.delete(this.connection);
      onClose();
    };
  }

  start(): Promise<void> {
    return this.#server.connect(this.transport);
  }

  /** Returns false when the message is for the SDK's transport, which also words every refusal. */
  takes(message: JsonObject, { headers }: IncomingMessage, response: ServerResponse): boolean {
    this.#lane.notice(message);
    const isAgreed = headers["mcp-protocol-version"] === this.#server.getNegotiatedProtocolVersion();
    const { accept = "" } = headers;
    const isAcceptable = accept.includes("application/json") && accept.includes("text/event-stream");
    if (!isAgreed || !isAcceptable || !this.#lane.accepts(message)) return false;
    const { id } = message;
    this.transport.responses.set(id, response);
    // No stream is resumed, so an approval must not be spent on a client that has gone.
    response.on("close", () => this.transport.responses.get(id) === response && this.#lane.cancel(id));
    void this.#lane
      .run(message, (name) => headers[name])
      .then(() => {
        this.transport.responses.delete(id);
        if (!response.writableEnded) openStream(response).end();
      });
    return true;
  }

  close(): Promise<void> {
    return this.#server.close();
  }
}
