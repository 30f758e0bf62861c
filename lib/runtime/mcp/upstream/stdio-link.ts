import { once } from "node:events";
import { type JSONRPCMessage, ProtocolError } from "@modelcontextprotocol/client";
import split from "split2";
import { isObject, type JsonObject } from "@/lib/policy/json";
import { LineTransport } from "@/lib/runtime/mcp/line-transport";
import type { StdioSpec } from "@/lib/runtime/mcp/server-spec";
import type { Sandbox } from "@/lib/runtime/sandbox/sandbox";
import { succeedsWithin } from "@/lib/runtime/timing";
import { launch, stop } from "./launch";
import type { RequestOptions } from "./link";

/** Junk may be a stray log line with the answer right behind it. */
const ANSWER_AFTER_JUNK_MS = 3000;
const EXIT_AFTER_CLOSE_MS = 200;
const SKIP_LONG_LINES = { maxLength: 100_000, skipOverflow: true };

interface Pending extends RequestOptions {
  settle(error: unknown, result?: JsonObject): void;
}

/** A server's process. Requests go straight down its pipe, past the SDK client that shares the transport. */
export class StdioLink {
  readonly transport: LineTransport;
  /** Why it ended, as the end of a sentence that starts with the server's name. */
  readonly ended: Promise<string>;
  readonly #child: ReturnType<typeof launch>;
  readonly #pending = new Map<unknown, Pending>();
  #requests = 0;
  #lastWords = "";
  #fault: string | undefined;
  #hasWrittenJunk = false;
  /** It has answered after junk before, so its junk is logging. */
  #isChatty = false;

  constructor(
    spec: StdioSpec,
    log: (line: string) => void,
    readonly sandbox?: Sandbox,
  ) {
    const child = sandbox?.spawn() ?? launch(spec);
    this.#child = child;
    this.transport = new LineTransport(child.stdout, child.stdin);
    this.transport.shortcut = (message) => this.#receive(message);
    this.transport.onjunk = (fault) => this.#suspect(fault);
    child.stderr.pipe(split(SKIP_LONG_LINES)).on("data", (line: string) => {
      if (/error/i.test(line) || !/error/i.test(this.#lastWords)) this.#lastWords = line.trim() || this.#lastWords;
      log(line);
    });
    this.ended = this.#watch(spec);
  }

  /** Rejects with the server's own error, or with why it ended. */
  request(method: string, params: JsonObject, { signal, onProgress }: RequestOptions): Promise<JsonObject> {
    return new Promise((resolve, reject) => {
      // The SDK client's ids are numbers.
      const id = `g${++this.#requests}`;
      const settle = (error: unknown, result?: JsonObject) => {
        this.#pending.delete(id);
        signal.removeEventListener("abort", cancel);
        if (result) resolve(result);
        else reject(error);
      };
      const cancel = () => {
        settle(signal.reason);
        void this.transport.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });
      };
      const sent = onProgress ? { ...params, _meta: { ...(params._meta as JsonObject), progressToken: id } } : params;
      void this.transport.send({ jsonrpc: "2.0", id, method, params: sent } as JSONRPCMessage);
      this.#pending.set(id, { signal, onProgress, settle });
      signal.addEventListener("abort", cancel);
    });
  }

  async close(fault = "was stopped"): Promise<void> {
    this.#fault ??= fault;
    await this.transport.close();
    await this.ended;
    await stop(this.#child);
    await this.sandbox?.close();
  }

  async #watch({ command, cwd }: StdioSpec): Promise<string> {
    const child = this.#child;
    const exit = once(child, "exit").then(
      ([code, signal]) => `exited with ${signal ?? `code ${code}`}`,
      (error) =>
        `could not be started: ${error.code === "ENOENT" ? `${command}${cwd ? ` or the folder ${cwd}` : ""} was not found` : error.message}`,
    );
    const closed = new Promise((resolve) => child.stdout.once("close", resolve));
    await Promise.race([exit, closed]);
    // Its last answers, its last words and its exit code come in any order.
    if (!this.#fault) await succeedsWithin(EXIT_AFTER_CLOSE_MS, once(child, "close"));
    const how = await Promise.race([exit, Promise.resolve("closed its output")]);
    const fault = this.#fault ?? (/error/i.test(this.#lastWords) ? `${how} (${this.#lastWords.slice(0, 2000)})` : how);
    for (const { settle } of this.#pending.values()) settle(new Error(fault));
    await this.transport.close();
    return fault;
  }

  #receive({ id, method, params, result, error }: JsonObject): boolean {
    if (method === "notifications/progress" && isObject(params) && typeof params.progressToken === "string") {
      this.#pending.get(params.progressToken)?.onProgress?.(params);
      return true;
    }
    if (method !== undefined || id === undefined) return false;
    this.#isChatty ||= this.#hasWrittenJunk && isObject(result);
    if (typeof id !== "string" || !/^g\d+$/.test(id)) return false;
    const settle = this.#pending.get(id)?.settle;
    if (isObject(result)) settle?.(undefined, result);
    else if (isObject(error)) settle?.(new ProtocolError(Number(error.code), String(error.message), error.data));
    else settle?.(new Error("sent an answer that is not MCP"));
    return true;
  }

  #suspect(fault: string): void {
    const isTooLong = fault.startsWith("a message");
    this.#hasWrittenJunk ||= !isTooLong;
    const waiting = [...this.#pending.keys()];
    if (waiting.length === 0 || (this.#isChatty && !isTooLong)) return;
    setTimeout(() => {
      const isUnanswered = waiting.some((id) => this.#pending.has(id));
      if (isUnanswered && (isTooLong || !this.#isChatty)) void this.close(`sent ${fault}`);
    }, ANSWER_AFTER_JUNK_MS).unref();
  }
}
