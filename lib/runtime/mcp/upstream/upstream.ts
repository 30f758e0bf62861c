import { isSpecType, ProtocolError, type Tool } from "@modelcontextprotocol/client";
import { CATALOGUE_LIMITS } from "@/lib/contracts/catalogue";
import { compileFilters } from "@/lib/filters";
import { isObject, type JsonObject } from "@/lib/policy/json";
import { messageOf, ToolTimeoutError } from "@/lib/runtime/errors";
import { Filesystem } from "@/lib/runtime/mcp/filesystem";
import { type ServerSpec, secretsOf } from "@/lib/runtime/mcp/server-spec";
import { type Ask, Link, type LinkHooks, type RequestOptions } from "./link";

const LIST_WITHIN_MS = 20_000;
const DEFAULT_FILTERS = compileFilters();
const MAX_PAGES = 100;
const STEADY_AFTER_MS = 30_000;
const MAX_RESTART_DELAY_MS = 60_000;

export interface UpstreamHooks extends Pick<LinkHooks, "onAsk" | "onNotification"> {
  /** What the policy lets it ask of the client now. */
  asks(): Ask[];
  /** It has listed its tools, after a start or a change. */
  onTools(): void;
  log(line: string): void;
}

/** One server behind the gateway, kept running. */
export class Upstream {
  readonly name: string;
  readonly secrets: string[];
  /** As it last listed them, without its credentials. Undefined until it has started once. */
  tools: Map<string, Tool> | undefined;
  /** Set when it is the official filesystem server. */
  filesystem: Filesystem | undefined;
  /** Why it is not running. */
  failure: string;

  #link: Link | undefined;
  /** A start, a new listing or a health check, which calls wait for. It never rejects. */
  #settling: Promise<void> | undefined;
  #isListOutdated = false;
  #restarts = 0;
  #startedAt = 0;
  #restartTimer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(
    private readonly spec: ServerSpec,
    private readonly hooks: UpstreamHooks,
  ) {
    this.name = spec.name;
    this.secrets = secretsOf(spec);
    this.failure = `The server ${spec.name} is still starting.`;
  }

  get isReady(): boolean {
    return this.#link !== undefined && this.#settling === undefined;
  }

  /** Starts it unless it is running. Look at `isReady` afterwards. */
  async settle(): Promise<void> {
    if (!this.#link && !this.#settling && !this.#isClosed) this.#then(() => this.#start());
    while (this.#settling) await this.#settling;
  }

  /** Takes its credentials out of what it says of itself, which no policy's filters see. */
  scrub<Value>(value: Value): Value {
    return DEFAULT_FILTERS.outbound(value, { knownSecrets: this.secrets }).value;
  }

  offers(capability: "resources" | "prompts" | "completions" | "logging"): boolean {
    return this.isReady && this.#link?.client.getServerCapabilities()?.[capability] !== undefined;
  }

  async request(method: string, params: JsonObject, options: RequestOptions): Promise<JsonObject> {
    const link = this.#link;
    if (!link) throw new Error(this.failure);
    options.signal.throwIfAborted();
    try {
      return await link.request(method, params, options);
    } catch (error) {
      if (options.signal.reason instanceof ToolTimeoutError) this.#check(link);
      if (error instanceof ProtocolError || options.signal.aborted) throw error;
      throw new Error(
        `The server ${this.name} ${messageOf(error)}. The call may have had its effect: check before trying again.`,
      );
    }
  }

  /** All pages of a list. */
  async list(method: string, key: string): Promise<JsonObject[]> {
    const signal = AbortSignal.timeout(LIST_WITHIN_MS);
    const items: JsonObject[] = [];
    let cursor: unknown;
    for (let pages = 0; pages < MAX_PAGES && (pages === 0 || cursor); pages++) {
      const page = await this.#link?.request(method, cursor ? { cursor } : {}, { signal });
      if (!Array.isArray(page?.[key])) throw new Error(`sent an answer to ${method} that is not a list`);
      for (const item of page[key]) if (isObject(item)) items.push(item);
      cursor = page.nextCursor;
    }
    return items;
  }

  notify(method: string): void {
    if (this.isReady) this.#link?.client.notification({ method }).catch(() => {});
  }

  /** A server learns what it may ask of the client only when it starts. */
  restartIfAsksChanged(): void {
    const link = this.#link;
    if (!link || link.hooks.asks.join() === this.hooks.asks().join()) return;
    this.#drop(link, "was restarted for a change of policy");
    this.#then(() => this.#start());
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#restartTimer);
    await this.#link?.close();
  }

  #then(step: () => Promise<void>): void {
    const settling = (this.#settling ?? Promise.resolve()).then(step).then(() => {
      if (this.#settling === settling) this.#settling = undefined;
    });
    this.#settling = settling;
  }

  async #start(): Promise<void> {
    if (this.#link || this.#isClosed) return;
    clearTimeout(this.#restartTimer);
    const { asks, onAsk, onNotification, log } = this.hooks;
    const link: Link = new Link(this.spec, {
      asks: asks(),
      onAsk,
      log,
      onEnd: (fault) => this.#drop(link, fault),
      onNotification: (method, params) => {
        if (method !== "notifications/tools/list_changed") return onNotification(method, params);
        if (!this.#isListOutdated) this.#then(() => this.#readTools(link));
        this.#isListOutdated = true;
      },
    });
    this.#link = link;
    this.#startedAt = performance.now();
    try {
      await link.open();
      this.filesystem = await Filesystem.of(link, this.spec);
      await this.#readTools(link);
    } catch (error) {
      this.#drop(link, messageOf(error));
    }
  }

  async #readTools(link: Link): Promise<void> {
    this.#isListOutdated = false;
    if (this.#link !== link) return;
    try {
      const listed = link.client.getServerCapabilities()?.tools ? await this.list("tools/list", "tools") : [];
      const tools = new Map<string, Tool>();
      for (const entry of listed.slice(0, CATALOGUE_LIMITS.toolsPerList)) {
        const fields = Object.entries(this.scrub(entry) ?? {}).filter(([, value]) => value !== null);
        const tool: JsonObject = { ...Object.fromEntries(fields), name: entry.name };
        // One malformed tool would make a client throw the whole list away.
        if (!isSpecType.Tool(tool)) this.hooks.log(`The tool ${String(entry.name)} is malformed, and is left out.`);
        else if (!tools.has(tool.name)) tools.set(tool.name, tool as Tool);
      }
      this.tools = tools;
      this.hooks.onTools();
    } catch (error) {
      this.#drop(link, `did not list its tools: ${messageOf(error)}`);
    }
  }

  /** After a time-out: one slow tool is no reason to end the server's other calls. */
  #check(link: Link): void {
    this.#then(async () => {
      if (this.#link !== link || (await link.answersPing())) return;
      this.#drop(link, "stopped answering");
      await this.#start();
    });
  }

  #drop(link: Link, fault: string): void {
    link.close(fault).catch(() => {});
    if (this.#link !== link) return;
    this.#link = undefined;
    this.failure = `The server ${this.name} ${this.scrub(fault)}.`;
    if (this.#isClosed) return;
    this.hooks.log(this.failure);
    if (performance.now() - this.#startedAt > STEADY_AFTER_MS) this.#restarts = 0;
    const delay = Math.min(250 * 2 ** this.#restarts++, MAX_RESTART_DELAY_MS);
    this.#restartTimer = setTimeout(() => this.settle(), delay).unref();
  }
}
