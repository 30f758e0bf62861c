import * as z from "zod";
import {
  agentName,
  cursor,
  DEFAULT_ENVIRONMENT,
  environmentName,
  idParams,
  listOf,
  pageQuery,
  timestamp,
  typedText,
} from "./common";
import { draftsEndpoints, POLICY_BODY_BYTES, pin, policySource } from "./drafts";
import type { Endpoints } from "./endpoint";
import { environmentsEndpoints } from "./environments";
import { change, reviewsEndpoints } from "./reviews";

const agentParams = z.object({ name: agentName });
const versionParams = agentParams.extend({
  version: z.coerce
    .number()
    .int()
    .positive()
    .max(2 ** 31 - 1),
});

const deployment = z.object({
  environment: z.string(),
  version: z.int(),
  digest: z.string(),
  published_by: z.string(),
  published_at: timestamp,
  observe_until: timestamp.nullable().describe("Set while this version only records what it would decide."),
});

export const agentSummary = z.object({
  name: z.string(),
  description: z.string().nullable(),
  latest_version: z.int(),
  tools: z.int().describe("How many the latest version lists."),
  live: z.array(deployment),
});
export type AgentSummary = z.infer<typeof agentSummary>;

export const versionSummary = z.object({
  agent: z.string(),
  version: z.int(),
  digest: z.string(),
  author: z.string(),
  message: z.string(),
  created_at: timestamp,
});
export type VersionSummary = z.infer<typeof versionSummary>;

const publication = z.strictObject({
  source: policySource,
  pin,
  environment: environmentName.default(DEFAULT_ENVIRONMENT),
  message: typedText(1000).default(""),
  base_version: z
    .int32()
    .nonnegative()
    .optional()
    .describe("Refuse unless this version is the live one; 0 when none should be."),
});
export type Publication = z.infer<typeof publication>;

const published = versionSummary.extend({
  environment: z.string(),
  changed: z.boolean().describe("False when this very text was live already."),
});

const proposal = z.object({
  id: z.uuid(),
  environment: z.string(),
  agent: z.string(),
  message: z.string(),
  base_version: z.int(),
  proposed_by: z.string(),
  proposed_at: timestamp,
});
export type Proposal = z.infer<typeof proposal>;

export const agentsEndpoints = {
  ...environmentsEndpoints,
  ...draftsEndpoints,
  ...reviewsEndpoints,
  "GET /api/v1/agents": { summary: "List agents", access: "agents.read", response: listOf(agentSummary) },
  "GET /api/v1/agents/{name}": {
    summary: "Read an agent",
    access: "agents.read",
    params: agentParams,
    response: agentSummary,
  },
  "GET /api/v1/agents/{name}/versions": {
    summary: "List an agent's versions, newest first",
    access: "agents.read",
    params: agentParams,
    query: pageQuery.extend({ after: cursor(/^\d{1,9}$/) }),
    response: listOf(versionSummary),
  },
  "GET /api/v1/agents/{name}/versions/{version}": {
    summary: "Read a version",
    access: "agents.read",
    params: versionParams,
    response: versionSummary.extend({ source: policySource }),
  },
  "GET /api/v1/agents/{name}/versions/{version}/diff": {
    summary: "Say in words what a version changes",
    access: "agents.read",
    params: versionParams,
    query: z.object({
      from: z.coerce
        .number()
        .pipe(z.int32().nonnegative())
        .optional()
        .describe("The version before it unless given; 0 for none."),
    }),
    response: z.object({ changes: z.array(change), from_source: policySource }),
  },
  "GET /api/v1/policy.schema.json": {
    summary: "Read the policy format's JSON Schema",
    access: "public",
    response: z.record(z.string(), z.unknown()),
  },
  "POST /api/v1/policies": {
    summary: "Publish a policy",
    description:
      "An invalid policy or a failing test is refused, and the live version stays. To roll back or promote, publish that version's `source` with `pin: false`. An environment that needs a second person refuses with 403: propose instead.",
    access: "agents.write",
    maxBodyBytes: POLICY_BODY_BYTES,
    body: publication,
    response: published,
  },
  "POST /api/v1/proposals": {
    summary: "Propose a policy, for a second person to publish",
    description: "It replaces the caller's earlier proposal for that agent and environment.",
    access: "agents.write",
    maxBodyBytes: POLICY_BODY_BYTES,
    body: publication,
    response: proposal,
    status: 201,
  },
  "GET /api/v1/proposals": { summary: "List waiting proposals", access: "agents.read", response: listOf(proposal) },
  "GET /api/v1/proposals/{id}": {
    summary: "Read a proposal, whose text never changes",
    access: "agents.read",
    params: idParams,
    response: proposal.extend({ source: policySource }),
  },
  "POST /api/v1/proposals/{id}/publish": {
    summary: "Publish someone else's proposal",
    description: "Refused with 409 if another version has gone live since it was proposed.",
    access: "agents.write",
    params: idParams,
    response: published,
  },
  "DELETE /api/v1/proposals/{id}": {
    summary: "Withdraw or decline a proposal",
    access: "agents.write",
    params: idParams,
  },
} satisfies Endpoints;
