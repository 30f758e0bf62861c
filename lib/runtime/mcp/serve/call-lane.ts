import type { JSONRPCMessage } from "@modelcontextprotocol/server";
import { isObject, type JsonObject } from "@/lib/policy/json";
import type { Connection, Exchange } from "@/lib/runtime/mcp/caller";
import type { Gateway } from "@/lib/runtime/mcp/gateway";
import { callTool } from "@/lib/runtime/mcp/tools";
import type { RequestId, Revision, Send } from "./revisions";

export type PlainCall = JsonObject & { id: RequestId; params: JsonObject };

interface Way {
  send: Send;
  header?: Exchange["header"];
  /** What it is cancelled by, where clients' ids may repeat. */
  key?: unknown;
}

/**
 * Takes tool calls from the transport to the gateway. The SDK's dispatch checks each message against several schemas,
 * which costs more than judging the call; it still gets all else, and any call that is not plain.
 */
export class CallLane {
  readonly #running = new Map<unknown, AbortController>();
  /** Making a signal costs more than judging a call, so one that never fired serves the next. */
  #spare: AbortController | undefined;

  constructor(
    private readonly gateway: Gateway,
    private readonly connection: Connection,
    private readonly revision: Revision,
  ) {}

  accepts(message: JsonObject): message is PlainCall {
    const { jsonrpc, id, method, params } = message;
    if (method !== "tools/call" || jsonrpc !== "2.0" || !isObject(params) || typeof params.name !== "string")
      return false;
    const isPlain = params.task === undefined && (params._meta === undefined || isObject(params._meta));
    const hasId = typeof id === "string" || Number.isInteger(id);
    return isPlain && hasId && !this.#running.has(id) && this.revision.isPlain(params);
  }

  /** Resolves once the call is answered or cancelled. */
  async run({ id, params }: PlainCall, { send, header, key = id }: Way): Promise<void> {
    const controller = this.#spare ?? new AbortController();
    this.#spare = undefined;
    const { signal } = controller;
    const { notify, ask, logLevel } = this.revision.channel(id, send);
    const meta = params._meta as JsonObject | undefined;
    const exchange = { notify, ask, logLevel, connection: this.connection, signal, meta, header };
    this.#running.set(key, controller);
    const result = await callTool(this.gateway, params, exchange);
    this.#running.delete(key);
    if (signal.aborted) return;
    this.#spare = controller;
    send({ jsonrpc: "2.0", id, result: this.revision.shape(result) } as JSONRPCMessage);
  }

  /** Call it with every message, as any may be a cancellation. */
  notice({ method, params }: JsonObject): void {
    if (method === "notifications/cancelled" && isObject(params)) this.cancel(params.requestId);
  }

  cancel(key: unknown): void {
    this.#running.get(key)?.abort(new DOMException("The client cancelled the call.", "AbortError"));
  }

  cancelAll(): void {
    for (const key of this.#running.keys()) this.cancel(key);
  }
}
