import { isSpecType, ProtocolError } from "@modelcontextprotocol/server";
import type { Outcome } from "@/lib/policy/decision";
import { isObject, type JsonObject } from "@/lib/policy/json";
import { GatehouseError } from "@/lib/runtime/errors";
import type { Exchange } from "./caller";
import type { Gateway, Governed } from "./gateway";
import { reasonFor } from "./tools";
import type { Upstream } from "./upstream/upstream";

const READ = "resources/read";
const GET = "prompts/get";
const REFUSED = -32003;
const MAX_SUBSCRIPTIONS = 1000;
/** It would pass a `prefix` condition and lead elsewhere. */
const CLIMBING = /(?:^|[/\\]|%2f|%5c)(?:\.|%2e){2}(?:$|[/\\?#]|%2f|%5c)|\p{Cc}/iu;

/** Resources and prompts, which a policy grants as the tools `server/resources/read` and `server/prompts/get`. */
export class Resources {
  constructor(
    private readonly gateway: Gateway,
    private readonly exchange: Exchange,
  ) {}

  async listResources(): Promise<JsonObject> {
    const isWanted = (upstream: Upstream, item: JsonObject) =>
      isSpecType.Resource(item) && this.#outcome(upstream, READ, { uri: item.uri }) !== "deny";
    return { resources: (await this.#list(READ, "resources/list", "resources", isWanted)).map(([, item]) => item) };
  }

  async listTemplates(): Promise<JsonObject> {
    const isWanted = (upstream: Upstream, item: JsonObject) =>
      isSpecType.ResourceTemplate(item) && this.#outcome(upstream, READ, { uri: item.uriTemplate }) !== "deny";
    const listed = await this.#list(READ, "resources/templates/list", "resourceTemplates", isWanted);
    return { resourceTemplates: listed.map(([, item]) => item) };
  }

  async listPrompts(): Promise<JsonObject> {
    const isWanted = (upstream: Upstream, item: JsonObject) =>
      isSpecType.Prompt(item) && this.#outcome(upstream, GET, { name: item.name }) !== "deny";
    const listed = await this.#list(GET, "prompts/list", "prompts", isWanted);
    return {
      prompts: listed.map(([upstream, item]) => ({
        ...item,
        name: this.gateway.publicName(upstream, String(item.name)),
      })),
    };
  }

  async read(uri: string): Promise<JsonObject> {
    const { contents } = await this.#govern(await this.#holderOf(uri), READ, { uri }, (args, forward) =>
      forward(READ, args),
    );
    return { contents };
  }

  async subscribe(uri: string): Promise<JsonObject> {
    const { subscriptions } = this.exchange.connection;
    if (subscriptions.size >= MAX_SUBSCRIPTIONS)
      throw new ProtocolError(REFUSED, `A connection may follow ${MAX_SUBSCRIPTIONS} resources.`);
    const upstream = await this.#holderOf(uri);
    await this.#govern(upstream, READ, { uri }, async (args, forward) => {
      await forward("resources/subscribe", args);
      subscriptions.set(String(args.uri), upstream.name);
      return {};
    });
    return {};
  }

  /** The server's own subscription stays, as other connections may share it. */
  unsubscribe(uri: string): JsonObject {
    this.exchange.connection.subscriptions.delete(uri);
    return {};
  }

  async getPrompt({ name: publicName, arguments: given }: JsonObject): Promise<JsonObject> {
    const { upstream, name } = this.gateway.route(String(publicName));
    if (!upstream) throw new ProtocolError(REFUSED, `The prompt ${name} belongs to none of this gateway's servers.`);
    const args = given === undefined ? { name } : { name, arguments: given };
    const { description, messages } = await this.#govern(upstream, GET, args, (judged, forward) =>
      forward(GET, judged),
    );
    return { description, messages };
  }

  /** Completions come only for what needs no approver. */
  async complete({ ref, argument, context }: JsonObject): Promise<JsonObject> {
    const { uri, name: publicName } = isObject(ref) ? ref : ({} as JsonObject);
    const isResource = typeof uri === "string";
    const { upstream, name } = isResource
      ? { upstream: await this.#holderOf(uri), name: "" }
      : this.gateway.route(String(publicName));
    const [method, args] = isResource ? [READ, { uri }] : [GET, { name }];
    if (upstream) await this.gateway.whenStarted([upstream]);
    const typed = this.gateway.agent?.filters.outbound({ argument, context }).value;
    if (!typed || !upstream?.offers("completions") || this.#outcome(upstream, method, args) !== "allow")
      return { completion: { values: [] } };
    const { completion } = await this.#govern(upstream, method, args, (judged, forward) =>
      forward("completion/complete", {
        ref: { type: isResource ? "ref/resource" : "ref/prompt", ...judged },
        ...typed,
      }),
    );
    return { completion };
  }

  #outcome({ name }: Upstream, method: string, args: JsonObject): Outcome {
    const { context } = this.exchange.connection.caller;
    return this.gateway.agent?.policy.decide({ tool: `${name}/${method}`, args, context }).outcome ?? "deny";
  }

  /** A server that fails to answer leaves the others' lists whole. */
  async #list(grant: string, method: string, key: string, isWanted: (upstream: Upstream, item: JsonObject) => boolean) {
    const { gateway, exchange } = this;
    const granted = gateway.upstreams.filter((upstream) => gateway.grants(upstream, grant));
    await gateway.whenStarted(granted);
    const lists = granted.map(async (upstream) => {
      const items = upstream.offers(grant === READ ? "resources" : "prompts")
        ? await upstream.list(method, key).catch(() => [])
        : [];
      const shown = items
        .filter((item) => isWanted(upstream, item))
        .flatMap<JsonObject>((item) => gateway.screen(upstream, item, exchange.connection) ?? []);
      return shown.map((item) => [upstream, item] as const);
    });
    return (await Promise.all(lists)).flat();
  }

  /** Addresses keep their form, so among several servers it is the one that lists the resource, or a template for it. */
  async #holderOf(uri: string): Promise<Upstream> {
    const { upstreams } = this.gateway;
    const granted = upstreams.filter((upstream) => this.#outcome(upstream, READ, { uri }) !== "deny");
    if (granted.length < 2)
      return (
        granted[0] ?? upstreams.find((upstream) => this.gateway.grants(upstream, READ)) ?? (upstreams[0] as Upstream)
      );
    const holds = (upstream: Upstream, item: JsonObject) =>
      granted.includes(upstream) &&
      (item.uri === uri ||
        (typeof item.uriTemplate === "string" && uri.startsWith(item.uriTemplate.replace(/\{.*/s, ""))));
    const listed = await this.#list(READ, "resources/list", "resources", holds);
    const [holder] =
      listed.length > 0 ? listed : await this.#list(READ, "resources/templates/list", "resourceTemplates", holds);
    return holder?.[0] ?? (granted[0] as Upstream);
  }

  async #govern(upstream: Upstream, method: string, args: JsonObject, run: Governed["run"]): Promise<JsonObject> {
    const { gateway, exchange } = this;
    const objection = () =>
      CLIMBING.test(String(args.uri ?? ""))
        ? "A resource's address may hold no .. and no control character."
        : undefined;
    if (gateway.grants(upstream, method)) await gateway.whenStarted([upstream]);
    try {
      const tool = `${upstream.name}/${method}`;
      return (await gateway.govern(exchange, { upstream, tool, args, options: { objection }, run })).result;
    } catch (error) {
      const code = error instanceof ProtocolError ? error.code : error instanceof GatehouseError ? REFUSED : -32603;
      throw new ProtocolError(code, reasonFor(error));
    }
  }
}
