import type { Feature } from "@/lib/server/platform/feature";
import { found } from "@/lib/server/platform/http/problem";
import { route } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import { discardDraft, editDrafts, listDrafts, readDraft, saveDraft } from "./drafts";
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
    route("GET /api/v1/drafts", listDrafts),
    route("GET /api/v1/drafts/{environment}/{agent}", ({ db }, { params }) => readDraft(db, params)),
    route("PUT /api/v1/drafts/{environment}/{agent}", saveDraft),
    route("DELETE /api/v1/drafts/{environment}/{agent}", discardDraft),
    route("POST /api/v1/drafts/edits", (services, { person, body }) => editDrafts(services, person, body)),
  ],
};
