import { isObject, type JsonObject, own } from "@/lib/policy/json";
import type { LoadedAgent } from "@/lib/runtime/bundle/agents";
import type { Gatehouse } from "@/lib/runtime/gatehouse";
import type { CallOptions, Completed, RunContext } from "@/lib/runtime/pipeline/types";
import { succeedsWithin } from "@/lib/runtime/timing";
import { Approvals } from "./approvals";
import { Audience } from "./audience";
import { type Connection, type Exchange, Tasks, traceparentOf } from "./caller";
import { Progress } from "./progress";
import { Reports } from "./reports";
import type { ServerSpec } from "./server-spec";
import { listTools } from "./tools";
import { ASKS, type Ask } from "./upstream/link";
import { Upstream } from "./upstream/upstream";

/** How long a request waits for a server that is starting. */
const START_WITHIN_MS = 20_000;
/** Parts a server's name from its tool's, when there are several. Models' APIs refuse a slash. */
const SEPARATOR = "__";
const LOG_LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

export interface GatewayOptions {
  agent: string;
  servers: ServerSpec[];
  /** How long a request waits for an approver before the client is told to call again. */
  waitMs: number;
  reportTools(server: string, tools: { name: string }[]): Promise<unknown>;
  log(line: string): void;
}

/** Sends a request to the server on behalf of the call. */
export type Forward = (method: string, params: JsonObject) => Promise<JsonObject>;

export interface Governed {
  upstream: Upstream | undefined;
  /** Its name in the policy. */
  tool: string;
  args: unknown;
  options?: CallOptions;
  run(args: JsonObject, forward: Forward, context: RunContext): Promise<JsonObject>;
}

/** The servers of one agent, and the way through the pipeline to them. */
export class Gateway {
  readonly upstreams: Upstream[];
  readonly connections = new Set<Connection>();
  readonly #options: GatewayOptions;
  readonly #tasks: Tasks;
  readonly #approvals: Approvals<Completed<unknown, JsonObject>>;
  readonly #audiences = new Map<Upstream, Audience>();
  readonly #reports: Reports;
  /** The tools as clients last saw them; undefined until one has asked. */
  #listed: string | undefined;
  #digest: string | undefined;
  #asking: { agent: LoadedAgent | undefined; isGranted: boolean } | undefined;
  /** The client that hears what belongs to no request, where there can be only one. */
  soleConnection: Connection | undefined;

  constructor(
    private readonly gatehouse: Gatehouse,
    options: GatewayOptions,
  ) {
    this.#options = options;
    this.#reports = new Reports(options);
    this.#tasks = new Tasks(gatehouse, options.agent);
    this.#approvals = new Approvals(options.waitMs);
    this.#digest = this.agent?.digest;
    this.upstreams = options.servers.map((spec) => this.#adopt(spec));
    for (const upstream of this.upstreams) void upstream.settle();
  }

  get agent(): LoadedAgent | undefined {
    return this.gatehouse.agent(this.#options.agent);
  }

  /** Whether the policy allows any call of the tool. */
  grants({ name }: Upstream, tool: string): boolean {
    const document = own(this.agent?.policy.document.tools, `${name}/${tool}`);
    return (document?.rules ?? (document ? [document] : [])).some(({ tier }) => tier !== "deny");
  }

  /** Whether the policy lets any server put a request to a client. */
  get mayAskClients(): boolean {
    const { agent } = this;
    if (this.#asking?.agent !== agent || !this.#asking) {
      this.#asking = { agent, isGranted: this.upstreams.some((upstream) => this.#asksOf(upstream).length > 0) };
    }
    return this.#asking.isGranted;
  }

  /** A tool's or a prompt's name as clients see it. */
  publicName(upstream: Upstream, name: string): string {
    return this.upstreams.length === 1 ? name : upstream.name + SEPARATOR + name;
  }

  route(publicName: string): { upstream?: Upstream; name: string } {
    if (this.upstreams.length === 1) return { upstream: this.upstreams[0], name: publicName };
    const upstream = this.upstreams.find(({ name }) => publicName.startsWith(name + SEPARATOR));
    return { upstream, name: upstream ? publicName.slice(upstream.name.length + SEPARATOR.length) : publicName };
  }

  async whenStarted(upstreams: Upstream[]): Promise<void> {
    await succeedsWithin(START_WITHIN_MS, Promise.all(upstreams.map((upstream) => upstream.settle())));
  }

  /** Filters what a server sends outside a call's result. Undefined when it is withheld. */
  screen<Value>(upstream: Upstream, value: Value, connection?: Connection): Value | undefined {
    const filtered = this.agent?.filters.inbound(value, { knownSecrets: upstream.secrets });
    if (connection && filtered?.flagged) connection.isFlagged = true;
    return filtered?.value as Value | undefined;
  }

  /** Takes one call through the pipeline. */
  async govern(
    exchange: Exchange,
    { upstream, tool, args, options, run }: Governed,
  ): Promise<Completed<unknown, JsonObject>> {
    const progress = new Progress(exchange);
    const execute = (judged: unknown, context: RunContext) => {
      progress.stopWaiting();
      const forward: Forward = (method, params) =>
        this.#forward(upstream as Upstream, method, params, exchange, progress, context.signal);
      return run(judged as JsonObject, forward, context);
    };
    const settings = { signal: exchange.signal, knownSecrets: upstream?.secrets, ...options };
    let used = this.#tasks.for(exchange);
    try {
      return await this.#approvals.hold({
        exchange,
        progress,
        task: used,
        tool,
        args,
        perform(task, waiting) {
          used = task;
          return task.perform(tool, args, execute, Object.assign(settings, waiting));
        },
      });
    } finally {
      progress.stopWaiting();
      if (used.flagged) exchange.connection.isFlagged = true;
    }
  }

  async listTools(): Promise<JsonObject> {
    await this.whenStarted(this.upstreams.filter(({ tools, isReady }) => !tools || !isReady));
    const tools = listTools(this);
    this.#listed = JSON.stringify(tools);
    return { tools };
  }

  policyMayHaveChanged(): void {
    const digest = this.agent?.digest;
    if (digest === this.#digest) return;
    this.#digest = digest;
    if (digest) for (const upstream of this.upstreams) upstream.restartIfAsksChanged();
    this.#announceTools();
    for (const list of ["resources", "prompts"]) this.#broadcast(`notifications/${list}/list_changed`);
  }

  async close(): Promise<void> {
    await Promise.all(this.upstreams.map((upstream) => upstream.close()));
  }

  #asksOf(upstream: Upstream): Ask[] {
    return (Object.keys(ASKS) as Ask[]).filter((ask) => this.grants(upstream, ask));
  }

  #adopt(spec: ServerSpec): Upstream {
    const upstream: Upstream = new Upstream(spec, {
      asks: () => this.#asksOf(upstream),
      onAsk: (method, params, signal) => this.#ask(upstream, method, params, signal),
      onNotification: (method, params) => this.#relay(upstream, method, params),
      onTools: () => {
        this.#announceTools();
        this.#reports.send(upstream);
      },
      log: (line) => this.#options.log(`[${spec.name}] ${upstream.scrub(line)}`),
    });
    this.#audiences.set(upstream, new Audience());
    return upstream;
  }

  async #forward(
    upstream: Upstream,
    method: string,
    params: JsonObject,
    exchange: Exchange,
    progress: Progress,
    signal: AbortSignal,
  ) {
    const traceparent = traceparentOf(exchange);
    const onProgress = progress.isWanted
      ? (sent: JsonObject) => progress.relay(sent.progress, sent.total, this.screen(upstream, sent.message))
      : undefined;
    const leave = this.#audiences.get(upstream)?.join(exchange);
    try {
      return await upstream.request(method, traceparent ? { ...params, _meta: { traceparent } } : params, {
        signal,
        onProgress,
      });
    } finally {
      leave?.(signal.aborted);
    }
  }

  /** The request that a server's own message is for. */
  #addressee(upstream: Upstream, signal: AbortSignal): Exchange | undefined {
    const connection = this.soleConnection;
    const during = this.#audiences.get(upstream)?.sole();
    if (during) return { ...during, signal, meta: { ...during.meta, progressToken: undefined } };
    return connection?.channel && { ...connection.channel, connection, signal };
  }

  async #ask(
    upstream: Upstream,
    method: Ask,
    { _meta, ...params }: JsonObject,
    signal: AbortSignal,
  ): Promise<JsonObject> {
    const exchange = this.#addressee(upstream, signal);
    const args = this.screen(upstream, params, exchange?.connection);
    const objection = () => (args ? undefined : "A filter withheld the server's request.");
    const tool = `${upstream.name}/${method}`;
    if (!exchange) {
      const unaddressed = () => "The gateway can't tell which caller the server's request is for.";
      const task = this.gatehouse.task({ agent: this.#options.agent });
      return task.call(tool, {}, () => ({}), { objection: unaddressed });
    }
    const run: Governed["run"] = (judged, _forward, context) => exchange.ask(method, judged, context.signal);
    return (await this.govern(exchange, { upstream, tool, args, options: { objection }, run })).result;
  }

  #relay(upstream: Upstream, method: string, params: JsonObject): void {
    if (method === "notifications/message") {
      const exchange = this.#addressee(upstream, AbortSignal.abort());
      const least = exchange?.logLevel ?? exchange?.connection.logLevel ?? "debug";
      if (!exchange || least === false || LOG_LEVELS.indexOf(String(params.level)) < LOG_LEVELS.indexOf(least)) return;
      const screened = this.screen(upstream, params, exchange.connection);
      if (isObject(screened)) exchange.notify(method, screened);
    } else if (method === "notifications/resources/updated") {
      const uri = String(params.uri);
      for (const { subscriptions, channel } of this.connections) {
        if (subscriptions.get(uri) === upstream.name && this.grants(upstream, "resources/read"))
          channel?.notify(method, { uri });
      }
    } else if (/^notifications\/(?:resources|prompts)\/list_changed$/.test(method)) this.#broadcast(method);
  }

  #broadcast(method: string): void {
    for (const { channel } of this.connections) channel?.notify(method);
  }

  #announceTools(): void {
    if (this.#listed === undefined) return;
    const listed = JSON.stringify(listTools(this));
    if (listed !== this.#listed) this.#broadcast("notifications/tools/list_changed");
    this.#listed = listed;
  }
}
