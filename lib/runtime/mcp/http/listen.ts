import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import {
  isInitializeRequest,
  isJsonContentType,
  isLegacyRequest,
  localhostAllowedHostnames,
  validateHostHeader,
} from "@modelcontextprotocol/server";
import readBody from "raw-body";
import { remembering } from "@/lib/filters/remembering";
import { isObject } from "@/lib/policy/json";
import { messageOf } from "@/lib/runtime/errors";
import type { Caller } from "@/lib/runtime/mcp/caller";
import type { Gateway } from "@/lib/runtime/mcp/gateway";
import { MAX_MESSAGE_BYTES } from "@/lib/runtime/mcp/line-transport";
import { MODERN } from "@/lib/runtime/mcp/serve/revisions";
import type { Serving } from "@/lib/runtime/mcp/serve/stdio";
import type { Callers } from "./callers";
import { Clients } from "./clients";

const METADATA_PATH = "/.well-known/oauth-protected-resource";
const CORS = {
  "access-control-allow-methods": "GET, POST, DELETE",
  "access-control-expose-headers": "mcp-session-id, www-authenticate",
  vary: "origin",
};

export interface ListenOptions {
  host: string;
  port: number;
  callers: Callers;
  /** The web pages that may call. */
  origins: string[];
  /** The address that clients use, when a proxy stands in front. */
  publicUrl?: URL;
}

function refuse(response: ServerResponse, status: number, message: string, headers = {}): void {
  const error = { code: status === 400 ? -32700 : -32000, message };
  response
    .writeHead(status, { "content-type": "application/json", ...headers })
    .end(JSON.stringify({ jsonrpc: "2.0", id: null, error }));
}

/** Serves both revisions at /mcp. */
export async function serveOnHttp(gateway: Gateway, options: ListenOptions): Promise<Serving & { url: string }> {
  const { host, port, callers, origins, publicUrl } = options;
  const clients = new Clients(gateway);
  const isLoopback = /^(?:localhost|127\.0\.0\.1|::1)$/.test(host);
  const hostnames = [...localhostAllowedHostnames(), ...(publicUrl ? [publicUrl.hostname] : [])];
  const isOwnHost = remembering((header) => validateHostHeader(header, hostnames).ok);

  /** Whether the request may go on. A page that a browser has open elsewhere must not reach a gateway on loopback. */
  function admits({ headers, method }: IncomingMessage, response: ServerResponse): boolean {
    const { origin } = headers;
    if (isLoopback && !isOwnHost(headers.host ?? "")) {
      refuse(response, 403, "The gateway is not known by this host name. Name its address with --public-url.");
    } else if (
      origin !== undefined &&
      !origins.includes(origin) &&
      !(isLoopback && origin === `http://${headers.host}`)
    ) {
      refuse(response, 403, "This origin may not call the gateway. Name it with --allow-origin.");
    } else if (origin !== undefined) {
      for (const [name, value] of Object.entries({ ...CORS, "access-control-allow-origin": origin }))
        response.setHeader(name, value);
      const asked = { "access-control-allow-headers": headers["access-control-request-headers"] ?? "" };
      if (method === "OPTIONS") response.writeHead(204, asked).end();
    }
    return !response.headersSent;
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!admits(request, response)) return;
    const [path = ""] = (request.url ?? "").split("?");
    const base = publicUrl?.origin ?? `http://${request.headers.host}`;
    if (callers.tokens && path.startsWith(METADATA_PATH)) {
      const metadata = { resource: publicUrl?.href ?? `${base}/mcp`, authorization_servers: [callers.tokens.issuer] };
      return void response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(metadata));
    }
    if (path !== "/mcp" && path !== "/mcp/") return refuse(response, 404, "The gateway is at /mcp.");
    const caller = await callers.identify(request.headers.authorization);
    if (typeof caller === "string") {
      const challenge = callers.tokens ? `Bearer resource_metadata="${base}${METADATA_PATH}/mcp"` : "Bearer";
      return refuse(response, 401, caller, { "www-authenticate": challenge });
    }
    let body: unknown;
    if (request.method === "POST") {
      if (!isJsonContentType(request.headers["content-type"]))
        return refuse(response, 415, "Content-Type must be application/json.");
      try {
        body = JSON.parse(
          (await readBody(request, { limit: MAX_MESSAGE_BYTES, length: request.headers["content-length"] })).toString(),
        );
      } catch (error) {
        if (error instanceof SyntaxError) return refuse(response, 400, "The body is not JSON.");
        return refuse(response, 413, `A message may be ${MAX_MESSAGE_BYTES / 2 ** 20} MiB at most.`, {
          connection: "close",
        });
      }
    }
    await dispatch(caller, body, request, response);
  }

  async function dispatch(caller: Caller, parsedBody: unknown, request: IncomingMessage, response: ServerResponse) {
    const keepOpen = (client: { open: number; usedAt: number }) => {
      client.open++;
      response.on("close", () => {
        client.open--;
        client.usedAt = performance.now();
      });
    };
    const sessionId = request.headers["mcp-session-id"];
    const session = sessionId === undefined ? undefined : clients.session(String(sessionId), caller);
    if (sessionId !== undefined && !session) return refuse(response, 404, "Session not found");
    const known =
      session ?? (request.headers["mcp-protocol-version"] === MODERN ? clients.sessionless(caller) : undefined);
    if (known) keepOpen(known);
    if (isObject(parsedBody) && known?.takes(parsedBody, request, response)) return;

    const throughSdk = async (web: Request) => {
      if (session) return session.transport.handleRequest(web, { parsedBody });
      if (!(await isLegacyRequest(web, parsedBody)))
        return clients.sessionless(caller).handler.fetch(web, { parsedBody });
      if (isInitializeRequest(parsedBody))
        return (await clients.openSession(caller)).transport.handleRequest(web, { parsedBody });
      const error = { code: -32000, message: "Start with initialize, and then send its Mcp-Session-Id." };
      return Response.json({ jsonrpc: "2.0", id: null, error }, { status: request.method === "POST" ? 400 : 405 });
    };
    await getRequestListener(throughSdk, { overrideGlobalObjects: false })(request, response);
  }

  const server = createServer({ keepAliveTimeout: 65_000 }, (request, response) =>
    handle(request, response).catch((error) =>
      response.headersSent ? response.destroy() : refuse(response, 500, messageOf(error)),
    ),
  );
  await once(server.listen(port, host), "listening");
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/mcp`,
    ended: once(server, "close"),
    async close() {
      server.close();
      await clients.close();
      server.closeAllConnections();
    },
  };
}
