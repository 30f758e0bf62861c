import { policyJsonSchema } from "@/lib/policy/schema/json-schema";
import type { Feature } from "@/lib/server/platform/feature";
import { found } from "@/lib/server/platform/http/problem";
import { route } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import { draftFromTraffic, draftGrant, draftTest } from "./draft-from-calls";
import { discardDraft, editDrafts, listDrafts, readDraft, saveDraft } from "./drafts";
import { addEnvironment, changeEnvironment, listEnvironments, removeEnvironment } from "./environments";
import { readGuardrails, replaceGuardrails } from "./guardrails";
import { dropProposal, listProposals, propose, publishProposal, readProposal } from "./proposals";
import { publishPolicy } from "./publish-policy";
import { diffVersions, listVersions, readVersion, summariseAgents } from "./read-agents";
import { checkPolicy, reviewPolicy } from "./review/review-policy";
import { simulateCall } from "./simulate-call";

export const agents: Feature = {
  routes: [
    route("GET /api/v1/environments", listEnvironments),
    route("POST /api/v1/environments", addEnvironment),
    route("PATCH /api/v1/environments/{name}", changeEnvironment),
    route("DELETE /api/v1/environments/{name}", removeEnvironment),
    route("GET /api/v1/guardrails", ({ db }) => readGuardrails(db)),
    route("PUT /api/v1/guardrails", replaceGuardrails),
    route("GET /api/v1/agents", async (services) => wholeList(await summariseAgents(services))),
    route("GET /api/v1/agents/{name}", async (services, { params }) =>
      found((await summariseAgents(services, params.name))[0], `agent named ${params.name}`),
    ),
    route("GET /api/v1/agents/{name}/versions", listVersions),
    route("GET /api/v1/agents/{name}/versions/{version}", readVersion),
    route("GET /api/v1/agents/{name}/versions/{version}/diff", diffVersions),
    route("POST /api/v1/policies", (services, { person, body }) => publishPolicy(services, person, body)),
    route("GET /api/v1/policy.schema.json", async () => policyJsonSchema()),
    route("POST /api/v1/policies/check", checkPolicy),
    route("POST /api/v1/policies/review", reviewPolicy),
    route("POST /api/v1/policies/simulate", simulateCall),
    route("POST /api/v1/proposals", propose),
    route("GET /api/v1/proposals", listProposals),
    route("GET /api/v1/proposals/{id}", readProposal),
    route("POST /api/v1/proposals/{id}/publish", publishProposal),
    route("DELETE /api/v1/proposals/{id}", dropProposal),
    route("GET /api/v1/drafts", listDrafts),
    route("GET /api/v1/drafts/{environment}/{agent}", ({ db }, { params }) => readDraft(db, params)),
    route("PUT /api/v1/drafts/{environment}/{agent}", saveDraft),
    route("DELETE /api/v1/drafts/{environment}/{agent}", discardDraft),
    route("POST /api/v1/drafts/edits", (services, { person, body }) => editDrafts(services, person, body)),
    route("POST /api/v1/drafts/{environment}/{agent}/grants", draftGrant),
    route("POST /api/v1/drafts/{environment}/{agent}/tests", draftTest),
    route("POST /api/v1/drafts/{environment}/{agent}/from-traffic", draftFromTraffic),
  ],
};
