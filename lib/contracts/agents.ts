import * as z from "zod";
import { agentName, DEFAULT_ENVIRONMENT, environmentName, listOf, pageQuery, timestamp, typedText } from "./common";
import { draftsEndpoints, POLICY_BODY_BYTES, policySource } from "./drafts";
import type { Endpoints } from "./endpoint";

export const agentParams = z.object({ name: agentName });
export const versionParams = agentParams.extend({
  version: z.coerce
    .number()
    .int()
    .positive()
    .max(2 ** 31 - 1),
});

export const deployment = z.object({
  environment: z.string(),
  version: z.int(),
  digest: z.string(),
  published_by: z.string(),
  published_at: timestamp,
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

export const agentsEndpoints = {
  ...draftsEndpoints,
  "GET /api/v1/environments": {
    summary: "List environments",
    access: "person",
    response: listOf(z.object({ name: z.string() })),
  },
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
    query: pageQuery,
    response: listOf(versionSummary),
  },
  "GET /api/v1/agents/{name}/versions/{version}": {
    summary: "Read a version",
    access: "agents.read",
    params: versionParams,
    response: versionSummary.extend({ source: policySource }),
  },
  "POST /api/v1/policies": {
    summary: "Publish a policy",
    description: "An invalid policy or a failing test is refused, and the live version stays.",
    access: "agents.write",
    maxBodyBytes: POLICY_BODY_BYTES,
    body: z.strictObject({
      source: policySource,
      environment: environmentName.default(DEFAULT_ENVIRONMENT),
      message: typedText(1000).default(""),
      base_version: z
        .int()
        .nonnegative()
        .optional()
        .describe("Refuse unless this version is the live one; 0 when none should be."),
    }),
    response: versionSummary.extend({
      environment: z.string(),
      changed: z.boolean().describe("False when this very text was live already."),
    }),
  },
} satisfies Endpoints;
