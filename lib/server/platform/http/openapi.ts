import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import * as z from "zod";
import { endpoints } from "@/lib/contracts";
import { type Access, bodyLimits, type Endpoint } from "@/lib/contracts/endpoint";
import { PROBLEM_STATUS } from "@/lib/contracts/problem";
import { rolesWith } from "@/lib/contracts/roles";
import { count } from "@/lib/policy/refusal";
import { version } from "@/package.json";

const problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(PROBLEM_STATUS)),
  detail: z.string(),
  errors: z
    .array(z.object({ path: z.string(), message: z.string(), remedy: z.string().optional(), line: z.int().optional() }))
    .optional(),
});

export function openApiDocument(serverUrl: string) {
  const app = new OpenAPIHono();
  app.openAPIRegistry.registerComponent("securitySchemes", "bearer", { type: "http", scheme: "bearer" });
  for (const [name, endpoint] of Object.entries(endpoints)) app.openAPIRegistry.registerPath(operation(name, endpoint));
  return app.getOpenAPI31Document({
    openapi: "3.1.0",
    info: { title: "Gatehouse", version },
    servers: [{ url: serverUrl }],
  });
}

function operation(name: string, endpoint: Endpoint): RouteConfig {
  const [method = "", path = ""] = name.split(" ");
  const { summary, description, access, params, query, body, rawBody, response, rawResponse } = endpoint;
  const sent = body ? { "application/json": { schema: body } } : rawBody && opaque(rawBody);
  const answered = response ? { "application/json": { schema: response } } : rawResponse && opaque([rawResponse]);
  return {
    method: method.toLowerCase() as RouteConfig["method"],
    path,
    summary,
    description: [description, `Open to ${audience(access)}.`].filter(Boolean).join("\n\n"),
    security: access === "public" ? [] : [{ bearer: [] }],
    request: {
      params,
      query,
      body: sent && { required: true, description: limitsOf(endpoint), content: sent },
    },
    responses: {
      ...(answered
        ? { [endpoint.status ?? 200]: { description: "Done.", content: answered } }
        : { 204: { description: "Done." } }),
      default: { description: "Refused.", content: { "application/problem+json": { schema: problem } } },
    },
  };
}

function limitsOf(endpoint: Endpoint): string {
  const { bytes, values, depth } = bodyLimits(endpoint);
  return `At most ${bytes / 1_000_000} MB and ${count(values)} values${depth < Infinity ? `, ${depth} levels deep` : ""}.`;
}

function opaque(mediaTypes: string[]) {
  return Object.fromEntries(mediaTypes.map((type) => [type, { schema: z.string() }]));
}

function audience(access: Access): string {
  if (access === "public") return "anyone";
  if (access === "person") return "any signed-in person";
  if (access === "runtime") return "a runtime's key";
  return `the roles ${rolesWith(access).join(", ")}`;
}
