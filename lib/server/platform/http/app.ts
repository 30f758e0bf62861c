import type { HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { endpoints } from "@/lib/contracts";
import { bodyLimits, type Endpoint } from "@/lib/contracts/endpoint";
import { PROBLEM_STATUS } from "@/lib/contracts/problem";
import { admit } from "@/lib/server/access/admit";
import { countRequest } from "@/lib/server/monitoring/prometheus";
import type { Services } from "@/lib/server/services";
import { parseJson, readBytes } from "./body";
import { Problem, validated } from "./problem";
import { respond } from "./respond";
import type { HttpContext, Route } from "./route";

const API_PATH = /^\/(?:api\/(?!auth\/)|access\/v1\/|v1\/|\.well-known\/authzen|(?:healthz|readyz|metrics)(?:\?|$))/;

export function isApiPath(path: string): boolean {
  return API_PATH.test(path);
}

/** Authenticates, checks the declared permission, validates and maps errors, once for every route. */
export function createApp(services: Services, routes: Route[]) {
  const app = new Hono<{ Bindings: HttpBindings }>();

  for (const { name, handle } of routes) {
    const endpoint: Endpoint = endpoints[name];
    const [method = "", path = ""] = name.split(" ");
    app.on(method, path.replace(/\{(\w+)\}/g, ":$1"), async (http) => {
      const startedAt = performance.now();
      const { outgoing } = http.env;
      outgoing.on("finish", () => countRequest(services, name, outgoing.statusCode, startedAt));
      const { key, person } = await admit(services, endpoint.access, http.env.incoming);
      const answer = await handle(services, {
        key,
        person,
        params: endpoint.params && validated(endpoint.params, http.req.param(), "path"),
        query: endpoint.query && validated(endpoint.query, http.req.query(), "query"),
        body: (endpoint.body || endpoint.rawBody) && (await readBody(endpoint, http)),
        http,
      });
      if (answer instanceof Response) return answer;
      return endpoint.response ? respond(http, endpoint.status ?? 200, JSON.stringify(answer)) : respond(http, 204);
    });
  }

  app.notFound((http) =>
    refuse(
      http,
      new Problem("not_found", `There is no route ${http.req.method} ${http.req.path}. See /api/v1/openapi.json.`),
    ),
  );
  app.onError(async (error, http) =>
    refuse(http, error instanceof Problem ? error : await explain(services, error, http)),
  );
  return app;
}

async function readBody(endpoint: Endpoint, http: HttpContext): Promise<unknown> {
  const bytes = await readBytes(http.env.incoming, bodyLimits(endpoint).bytes);
  return endpoint.body ? validated(endpoint.body, parseJson(bytes, endpoint), "body") : bytes;
}

function refuse(http: HttpContext, problem: Problem): Response {
  const status = PROBLEM_STATUS[problem.code];
  const { retryAfterSeconds } = problem.extra;
  return respond(http, status, JSON.stringify(problem), {
    "content-type": "application/problem+json",
    ...(status === 401 && { "www-authenticate": "Bearer" }),
    ...(retryAfterSeconds && { "retry-after": String(retryAfterSeconds) }),
  });
}

async function explain({ sql, log }: Services, err: Error, http: HttpContext): Promise<Problem> {
  const route = `${http.req.method} ${http.req.path}`;
  try {
    await sql("SELECT 1");
  } catch {
    log.warn({ route }, "The database can't be reached");
    return new Problem("unavailable", "The database can't be reached. Try again shortly.", { retryAfterSeconds: 1 });
  }
  log.error({ err, route }, "A request failed");
  return new Problem("internal", "Something went wrong in Gatehouse. The server's log has the details.");
}
