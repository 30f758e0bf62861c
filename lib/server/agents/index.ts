import type { Feature } from "@/lib/server/platform/feature";
import { found } from "@/lib/server/platform/http/problem";
import { route } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import { publishPolicy } from "./publish-policy";
import { listVersions, readVersion, summariseAgents } from "./read-agents";

export const agents: Feature = {
  routes: [
    route("GET /api/v1/environments", async ({ db }) =>
      wholeList(await db.environment.findMany({ orderBy: { name: "asc" } })),
    ),
    route("GET /api/v1/agents", async (services) => wholeList(await summariseAgents(services))),
    route("GET /api/v1/agents/{name}", async (services, { params }) =>
      found((await summariseAgents(services, params.name))[0], `agent named ${params.name}`),
    ),
    route("GET /api/v1/agents/{name}/versions", listVersions),
    route("GET /api/v1/agents/{name}/versions/{version}", readVersion),
    route("POST /api/v1/policies", (services, { person, body }) => publishPolicy(services, person, body)),
  ],
};
