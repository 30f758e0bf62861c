import { LOG_LEVEL_META_KEY, Server, type ServerContext } from "@modelcontextprotocol/server";
import type { JsonObject } from "@/lib/policy/json";
import type { Channel, Connection, Exchange } from "@/lib/runtime/mcp/caller";
import type { Gateway } from "@/lib/runtime/mcp/gateway";
import { Resources } from "@/lib/runtime/mcp/resources";
import { callTool } from "@/lib/runtime/mcp/tools";
import { ANY_RESULT, ASKS, type Ask, IDENTITY } from "@/lib/runtime/mcp/upstream/link";
import { MAX_TIMER_MS } from "@/lib/runtime/timing";
import { inRounds } from "./rounds";

/** All are always offered, as a policy may grant more while a client is connected. */
const CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true },
  completions: {},
  logging: {},
};

/** Sends through the SDK, on the stream of one request if it is named. */
export function channelOf(server: Server, relatedRequestId?: string | number): Channel {
  return {
    notify: (method, params) => void server.notification({ method, params }, { relatedRequestId }).catch(() => {}),
    async ask(method, params, signal) {
      const capability = ASKS[method as Ask];
      if (!server.getClientCapabilities()?.[capability]) throw new Error(`The client does not support ${capability}.`);
      return server.request({ method, params }, ANY_RESULT, { relatedRequestId, signal, timeout: MAX_TIMER_MS });
    },
  };
}

/** The gateway as one client sees it. In the newer revision the SDK marks each list as private and not to be cached. */
export function createServer(gateway: Gateway, connection: Connection, era: "legacy" | "modern"): Server {
  const resources = { ...CAPABILITIES.resources, subscribe: era === "legacy" };
  const server = new Server(IDENTITY, { capabilities: { ...CAPABILITIES, resources } });

  const exchangeOf = ({ mcpReq, http }: ServerContext): Exchange => ({
    ...channelOf(server, mcpReq.id),
    connection,
    signal: mcpReq.signal,
    meta: mcpReq._meta,
    header: (name) => http?.req?.headers.get(name) ?? undefined,
    logLevel:
      era === "modern"
        ? (((mcpReq.envelope as JsonObject | undefined)?.[LOG_LEVEL_META_KEY] as string) ?? false)
        : undefined,
  });
  type Handler = (params: JsonObject, exchange: Exchange) => JsonObject | Promise<JsonObject>;
  const handle = (method: string, handler: Handler, mayAsk = false) =>
    server.setRequestHandler(method as "ping", async ({ params = {} }, context) => {
      const answer = async (exchange: Exchange) => handler(params, exchange);
      const exchange = exchangeOf(context);
      return (mayAsk && era === "modern" ? inRounds(exchange, context, answer) : answer(exchange)) as never;
    });
  const of = (exchange: Exchange) => new Resources(gateway, exchange);

  handle("tools/list", () => gateway.listTools());
  handle("tools/call", (params, exchange) => callTool(gateway, params, exchange), true);
  handle("resources/list", (_, exchange) => of(exchange).listResources());
  handle("resources/templates/list", (_, exchange) => of(exchange).listTemplates());
  handle("resources/read", ({ uri }, exchange) => of(exchange).read(String(uri)), true);
  handle("resources/subscribe", ({ uri }, exchange) => of(exchange).subscribe(String(uri)));
  handle("resources/unsubscribe", ({ uri }, exchange) => of(exchange).unsubscribe(String(uri)));
  handle("prompts/list", (_, exchange) => of(exchange).listPrompts());
  handle("prompts/get", (params, exchange) => of(exchange).getPrompt(params), true);
  handle("completion/complete", (params, exchange) => of(exchange).complete(params));
  handle("logging/setLevel", ({ level }) => {
    connection.logLevel = String(level);
    return {};
  });
  server.setNotificationHandler("notifications/roots/list_changed", ({ method }) => {
    if (connection !== gateway.soleConnection) return;
    for (const upstream of gateway.upstreams) if (gateway.grants(upstream, "roots/list")) upstream.notify(method);
  });
  return server;
}
