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
import { CallLane } from "@/lib/runtime/mcp/serve/call-lane";
import { legacyRevision, type RequestId } from "@/lib/runtime/mcp/serve/revisions";
import { channelOf, createServer } from "@/lib/runtime/mcp/serve/server";
import { endAnswer, sendOn, takesBothAnswers } from "./answer";

/** The SDK's transport, but for the lane's calls, which are answered straight on their HTTP response. */
class SessionTransport extends WebStandardStreamableHTTPServerTransport {
  readonly responses = new Map<RequestId | undefined, ServerResponse>();

  override async send(message: JSONRPCMessage, options?: { relatedRequestId?: RequestId }): Promise<void> {
    const response = this.responses.get("method" in message ? options?.relatedRequestId : message.id);
    return response ? sendOn(response, message) : super.send(message, options);
  }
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
    this.#lane = new CallLane(gateway, this.connection, legacyRevision(this.#server));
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
  takes(message: JsonObject, request: IncomingMessage, response: ServerResponse): boolean {
    const { headers } = request;
    this.#lane.notice(message);
    const isAgreed = headers["mcp-protocol-version"] === this.#server.getNegotiatedProtocolVersion();
    if (!isAgreed || !takesBothAnswers(request) || !this.#lane.accepts(message)) return false;
    const { id } = message;
    this.transport.responses.set(id, response);
    // No stream is resumed, so an approval must not be spent on a client that has gone.
    response.on("close", () => this.transport.responses.get(id) === response && this.#lane.cancel(id));
    void this.#lane
      .run(message, { send: (sent) => sendOn(response, sent), header: (name) => headers[name] })
      .then(() => {
        this.transport.responses.delete(id);
        endAnswer(response);
      });
    return true;
  }

  close(): Promise<void> {
    return this.#server.close();
  }
}
