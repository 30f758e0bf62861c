import type { JSONRPCMessage, Server, Transport } from "@modelcontextprotocol/server";
import { isObject, type JsonObject } from "@/lib/policy/json";
import type { Connection, Exchange } from "@/lib/runtime/mcp/caller";
import type { Gateway } from "@/lib/runtime/mcp/gateway";
import { callTool } from "@/lib/runtime/mcp/tools";
import { channelOf } from "./server";

export type RequestId = string | number;
export type PlainCall = JsonObject & { id: RequestId; params: JsonObject };

/**
 * Takes a 2025 client's tool calls from the transport to the gateway. The SDK's dispatch checks each message against
 * several schemas, which costs more than judging the call; it still gets all else, and any call that is not plain.
 */
export class CallLane {
  readonly #running = new Map<unknown, AbortController>();
  /** Making a signal costs more than judging a call, so one that never fired serves the next. */
  #spare: AbortController | undefined;

  constructor(
    private readonly gateway: Gateway,
    private readonly connection: Connection,
    private readonly server: Server,
    private readonly transport: Transport,
  ) {}

  accepts(message: JsonObject): message is PlainCall {
    const { jsonrpc, id, method, params } = message;
    if (method !== "tools/call" || jsonrpc !== "2.0" || !isObject(params) || typeof params.name !== "string")
      return false;
    const isPlain = params.task === undefined && (params._meta === undefined || isObject(params._meta));
    const hasId = typeof id === "string" || Number.isInteger(id);
    return isPlain && hasId && !this.#running.has(id) && this.server.getClientVersion() !== undefined;
  }

  /** Resolves once the call is answered or cancelled. */
  async run({ id, params }: PlainCall, header?: Exchange["header"]): Promise<void> {
    const controller = this.#spare ?? new AbortController();
    this.#spare = undefined;
    const { signal } = controller;
    const { notify, ask } = channelOf(this.server, id);
    const exchange = {
      notify,
      ask,
      connection: this.connection,
      signal,
      meta: params._meta as JsonObject | undefined,
      header,
    };
    this.#running.set(id, controller);
    const result = await callTool(this.gateway, params, exchange);
    this.#running.delete(id);
    if (signal.aborted) return;
    this.#spare = controller;
    const shaped =
      result.structuredContent === undefined ? result : this.server.projectCallToolResult(result as never, undefined);
    await this.transport.send({ jsonrpc: "2.0", id, result: shaped } as JSONRPCMessage).catch(() => {});
  }

  /** Call it with every message, as any may be a cancellation. */
  notice({ method, params }: JsonObject): void {
    if (method === "notifications/cancelled" && isObject(params)) this.cancel(params.requestId);
  }

  cancel(id: unknown): void {
    this.#running.get(id)?.abort(new DOMException("The client cancelled the call.", "AbortError"));
  }

  cancelAll(): void {
    for (const id of this.#running.keys()) this.cancel(id);
  }
}
