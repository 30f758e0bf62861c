import type { RequestListener } from "node:http";
import { TrieRouter } from "hono/router/trie-router";
import { getQueryParam, tryDecodeURIComponent } from "hono/utils/url";
import { endpoints } from "@/lib/contracts";
import { bodyLimits, type Endpoint } from "@/lib/contracts/endpoint";
import { PROBLEM_STATUS } from "@/lib/contracts/problem";
import { admit } from "@/lib/server/access/admit";
import { countRequest } from "@/lib/server/monitoring/prometheus";
import type { Services } from "@/lib/server/services";
import { parseJson, readBytes } from "./body";
import { Problem, validated } from "./problem";
import { ANSWERED, respond, respondCompressed } from "./respond";
import type { HttpContext, Route } from "./route";

function pathOf(url: string): string {
  const query = url.indexOf("?");
  return query < 0 ? url : url.slice(0, query);
}

/** How long the rest of a refused body is read and dropped, so that its sender gets to see the answer. */
const LINGER_MS = 500;

interface Match {
  route: Route;
  params: Record<string, string>;
}

/** Works on Node's own request and response: making web ones of them costs more than a decision does. */
export function createApp(services: Services, routes: Route[]): RequestListener {
  const find = routerOf(routes);
  return (incoming, outgoing) => {
    const { method = "", url = "" } = incoming;
    const http = { incoming, outgoing, path: pathOf(url) };
    const match = find(method === "HEAD" ? "GET" : method, http.path);
    if (match) void answer(services, match, http);
    else refuse(http, new Problem("not_found", `There is no route ${method} ${http.path}. See /api/v1/openapi.json.`));
  };
}

function routerOf(routes: Route[]): (method: string, path: string) => Match | undefined {
  const fixed = new Map<string, Match>();
  const patterns = new TrieRouter<Route>();
  for (const route of routes) {
    const [method = "", path = ""] = route.name.split(" ");
    if (path.includes("{")) patterns.add(method, path.replace(/\{(\w+)\}/g, ":$1"), route);
    else fixed.set(route.name, { route, params: {} });
  }
  return (method, path) => {
    const match = fixed.get(`${method} ${path}`);
    if (match) return match;
    const [route, encoded = {}] = patterns.match(method, path)[0][0] ?? [];
    const params = Object.entries(encoded).map(([name, text]) => [name, tryDecodeURIComponent(String(text))]);
    return route && { route, params: Object.fromEntries(params) };
  };
}

/** Authenticates, checks the declared permission, validates and maps errors, once for every route. */
async function answer(services: Services, { route, params }: Match, http: HttpContext): Promise<void> {
  const startedAt = performance.now();
  const { incoming, outgoing } = http;
  const endpoint: Endpoint = endpoints[route.name];
  try {
    const { key, person } = await admit(services, endpoint.access, incoming);
    const bytes = (endpoint.body || endpoint.rawBody) && (await readBytes(incoming, bodyLimits(endpoint).bytes));
    const result = await route.handle(services, {
      key,
      person,
      params: endpoint.params && validated(endpoint.params, params, "path"),
      query: endpoint.query && validated(endpoint.query, getQueryParam(`http://host${incoming.url}`), "query"),
      body: endpoint.body && bytes ? validated(endpoint.body, parseJson(bytes, endpoint), "body") : bytes,
      http,
    });
    if (result !== ANSWERED) {
      const { response, status = 200 } = endpoint;
      // Only what is read: a new key is shown in the answer to a POST, where its size must tell nothing of it.
      const isCompressed = person?.sessionHash && incoming.method === "GET";
      if (!response) respond(http, 204);
      else if (isCompressed) await respondCompressed(http, status, JSON.stringify(result));
      else respond(http, status, JSON.stringify(result));
    }
  } catch (error) {
    refuse(http, error instanceof Problem ? error : await explain(services, error, http));
  }
  countRequest(services, route.name, outgoing.statusCode, startedAt);
}

export function refuse(http: Omit<HttpContext, "path">, problem: Problem): void {
  const { incoming, outgoing } = http;
  // A part of an answer must not pass for the whole.
  if (outgoing.headersSent) return void outgoing.destroy();
  const status = PROBLEM_STATUS[problem.code];
  const { retryAfterSeconds } = problem.extra;
  respond(http, status, JSON.stringify(problem), {
    "content-type": "application/problem+json",
    ...(status === 401 && { "www-authenticate": "Bearer" }),
    ...(retryAfterSeconds && { "retry-after": String(retryAfterSeconds) }),
  });
  if (!incoming.resume().complete) setTimeout(() => incoming.complete || incoming.destroy(), LINGER_MS).unref();
}

async function explain({ sql, log }: Services, err: unknown, http: HttpContext): Promise<Problem> {
  const route = `${http.incoming.method} ${http.path}`;
  try {
    await sql("SELECT 1");
  } catch {
    log.warn({ route }, "The database can't be reached");
    return new Problem("unavailable", "The database can't be reached. Try again shortly.", { retryAfterSeconds: 1 });
  }
  log.error({ err, route }, "A request failed");
  return new Problem("internal", "Something went wrong in Gatehouse. The server's log has the details.");
}
