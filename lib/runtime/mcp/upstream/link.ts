import {
  type CallToolRequestParams,
  Client,
  type ClientCapabilities,
  ProtocolError,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import * as z from "zod";
import type { JsonObject } from "@/lib/policy/json";
import { messageOf } from "@/lib/runtime/errors";
import type { ServerSpec } from "@/lib/runtime/mcp/server-spec";
import { MAX_TIMER_MS, succeedsWithin } from "@/lib/runtime/timing";
import { version } from "@/package.json";
import { StdioLink } from "./stdio-link";

/** Long enough for `npx` to download the server. */
const START_WITHIN_MS = 120_000;
const PING_WITHIN_MS = 2000;
const MODERN = "2026-07-28";

export const IDENTITY = { name: "gatehouse", version };
export const ANY_RESULT = z.looseObject({});

/** What a server may ask of its client, with the capability that says so. */
export const ASKS = {
  "sampling/createMessage": "sampling",
  "elicitation/create": "elicitation",
  "roots/list": "roots",
} as const;
export type Ask = keyof typeof ASKS;

export interface RequestOptions {
  signal: AbortSignal;
  onProgress?(progress: JsonObject): void;
}

export interface LinkHooks {
  asks: readonly Ask[];
  onAsk(method: Ask, params: JsonObject, signal: AbortSignal): Promise<JsonObject>;
  onNotification(method: string, params: JsonObject): void;
  /** `fault` ends a sentence that starts with the server's name. */
  onEnd(fault: string): void;
  log(line: string): void;
}

/** One connection to a server, from its handshake to its end. */
export class Link {
  client!: Client;
  #stdio: StdioLink | undefined;
  #isClosed = false;

  constructor(
    private readonly spec: ServerSpec,
    readonly hooks: LinkHooks,
  ) {}

  get isModern(): boolean {
    return this.client.getProtocolEra() === "modern";
  }

  async open(): Promise<void> {
    try {
      // Some programs exit on anything before `initialize`, so only one that turns it down gets the newer opening.
      await this.#connect("url" in this.spec && !this.spec.isSse ? "auto" : "legacy").catch(async (error) => {
        if (!this.#stdio || !(error instanceof ProtocolError) || this.#isClosed) throw error;
        await this.#stdio.close();
        await this.#connect({ pin: MODERN });
      });
    } catch (error) {
      const stdio = this.#stdio;
      const hasEnded = stdio && !(error instanceof ProtocolError) && !/timed out/i.test(messageOf(error));
      throw new Error(hasEnded ? await stdio.ended : faultOf(error));
    }
    if (this.#stdio) void this.#stdio.ended.then(this.hooks.onEnd);
    else this.client.onclose = () => this.hooks.onEnd("closed the connection");
    if (!this.isModern) return;
    const changes = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true };
    await this.client.listen(changes).catch(() => {});
  }

  /** Rejects with a `ProtocolError` that the server sent, or with the end of a sentence about it. */
  request(method: string, params: JsonObject, options: RequestOptions): Promise<JsonObject> {
    const sandbox = this.#stdio?.sandbox;
    const answer = this.#send(method, params, options);
    if (!sandbox || method !== "tools/call") return answer;
    return answer.finally(() => {
      const [refused] = sandbox.keepWrites().refused;
      if (refused === undefined) return;
      // It still sees what was dropped, so it starts afresh.
      const fault = `made a write that was dropped (${refused})`;
      this.hooks.onEnd(fault);
      throw new Error(fault);
    });
  }

  #send(method: string, params: JsonObject, options: RequestOptions): Promise<JsonObject> {
    if (this.#stdio && !this.isModern) return this.#stdio.request(method, params, options);
    const through = { signal: options.signal, onprogress: options.onProgress, timeout: MAX_TIMER_MS };
    // In the newer revision, `callTool` copies some arguments into headers.
    const answer =
      method === "tools/call" && this.isModern
        ? this.client.callTool(params as CallToolRequestParams, through)
        : this.client.request({ method, params }, ANY_RESULT, through);
    return answer.catch((error) => {
      if (error instanceof ProtocolError || options.signal.aborted) throw error;
      // Such as a session that the server forgot when it restarted.
      if (!this.#stdio) void this.answersPing().then((isAlive) => isAlive || this.hooks.onEnd(faultOf(error)));
      throw new Error(faultOf(error));
    });
  }

  answersPing(): Promise<boolean> {
    const options = { timeout: PING_WITHIN_MS };
    return (this.isModern ? this.client.discover(options) : this.client.ping(options)).then(
      () => true,
      (error) => error instanceof ProtocolError,
    );
  }

  async close(fault?: string): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    const { transport } = this.client;
    if (transport instanceof StreamableHTTPClientTransport) await succeedsWithin(500, transport.terminateSession());
    await (this.#stdio?.close(fault) ?? this.client.close());
  }

  async #connect(mode: "legacy" | "auto" | { pin: string }): Promise<void> {
    const { spec, hooks } = this;
    const capabilities: ClientCapabilities = Object.fromEntries(hooks.asks.map((ask) => [ASKS[ask], {}]));
    if (capabilities.roots) capabilities.roots.listChanged = true;
    const client = new Client(IDENTITY, { capabilities, versionNegotiation: { mode } });
    this.client = client;
    const answer = ({ method, params = {} }: { method: string; params?: JsonObject }, signal: AbortSignal) => {
      if (!Object.hasOwn(ASKS, method)) throw new ProtocolError(-32601, "Method not found");
      return hooks.onAsk(method as Ask, params, signal);
    };
    for (const ask of hooks.asks)
      client.setRequestHandler(ask, (request, { mcpReq }) => answer(request, mcpReq.signal) as never);
    // A server that asks for what it was not offered is still judged, so that the denial is logged.
    client.fallbackRequestHandler = async (request, { mcpReq }) => answer(request, mcpReq.signal);
    client.fallbackNotificationHandler = async ({ method, params = {} }) => hooks.onNotification(method, params);

    if ("url" in spec) {
      const Transport = spec.isSse ? SSEClientTransport : StreamableHTTPClientTransport;
      const transport = new Transport(new URL(spec.url), { requestInit: { headers: spec.headers } });
      return client.connect(transport, { timeout: START_WITHIN_MS });
    }
    const sandbox = spec.sandbox && (await spec.sandbox());
    if (this.#isClosed) return sandbox?.close();
    this.#stdio = new StdioLink(spec, hooks.log, sandbox);
    return client.connect(this.#stdio.transport, { timeout: START_WITHIN_MS });
  }
}

function faultOf(error: unknown): string {
  if (error instanceof SdkHttpError) return `answered with HTTP ${error.status}`;
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
  return `gave no usable answer: ${messageOf(error)}${cause}`;
}
