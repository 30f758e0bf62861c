import * as z from "zod";
import { TIERS } from "@/lib/policy/decision";
import { JsonGauge } from "@/lib/policy/json";
import { agentName, environmentName, listOf, timestamp } from "./common";
import type { Endpoints } from "./endpoint";

export const POLICY_BODY_BYTES = 8_000_000;
export const policySource = z.string().describe("The policy's YAML or JSON text.");

export const pin = z
  .boolean()
  .optional()
  .describe(
    "Unless false, a tool with no `input` gets the catalogue's definition. Send false with a reviewed or an earlier version's text.",
  );

const MAX_DEPTH = 64;

const draftParams = z.object({ environment: environmentName, agent: agentName });
const revision = z.string().max(64).describe("The SHA-256 of the draft's text.");

const draftSummary = z.object({
  environment: z.string(),
  agent: z.string(),
  revision,
  changed: z.boolean().describe("False while nobody has edited it, and it is the live text."),
  base_version: z.int().describe("The live version that the edits began from; 0 when there was none."),
  live_version: z.int().describe("0 when none is live."),
  updated_by: z.string().nullable(),
  updated_at: timestamp.nullable(),
});
const draft = draftSummary.extend({ source: policySource });
export type Draft = z.infer<typeof draft>;

const gauge = new JsonGauge(Infinity, MAX_DEPTH, Infinity);
const shallow = z.unknown().superRefine((value, context) => {
  const fault = value === undefined ? undefined : gauge.faultOf(value);
  if (fault) context.addIssue({ code: "custom", message: `must not hold ${fault}` });
});

const path = z
  .array(z.union([z.string().max(1000), z.int().nonnegative()]))
  .min(1)
  .max(50);

export const policyEdit = z.discriminatedUnion("op", [
  z.strictObject({ op: z.enum(["set", "append"]), path, value: shallow.nonoptional() }),
  z.strictObject({ op: z.literal("remove"), path }),
]);

export const recordedCall = z.strictObject({
  tool: z.string().min(1).max(500),
  args: shallow.optional(),
  context: z.record(z.string(), shallow).optional(),
});

const loggedCall = recordedCall.extend({
  masked: z.array(z.string()).optional().describe("As the event lists them."),
  truncated: z.array(z.string()).optional().describe("As the event lists them."),
});

export const draftsEndpoints = {
  "GET /api/v1/drafts": {
    summary: "List the drafts that hold unpublished edits",
    access: "agents.read",
    query: z.object({ environment: environmentName.optional() }),
    response: listOf(draftSummary),
  },
  "GET /api/v1/drafts/{environment}/{agent}": {
    summary: "Read a draft",
    description: "Until someone edits it, it is the live text, or a policy that allows nothing.",
    access: "agents.read",
    params: draftParams,
    response: draft,
  },
  "PUT /api/v1/drafts/{environment}/{agent}": {
    summary: "Save a draft's text",
    description: "The text need not be valid. It is refused with 409 unless `revision` is the current one.",
    access: "agents.write",
    maxBodyBytes: POLICY_BODY_BYTES,
    params: draftParams,
    body: z.strictObject({
      source: policySource,
      revision: revision
        .optional()
        .describe("Leave it out to begin an agent that has neither a draft nor a version here."),
      base_version: z.int32().nonnegative().optional().describe("Says that the text now takes in this live version."),
    }),
    response: draft,
  },
  "DELETE /api/v1/drafts/{environment}/{agent}": {
    summary: "Discard a draft",
    access: "agents.write",
    params: draftParams,
    query: z.object({ revision }),
    response: draft,
  },
  "POST /api/v1/drafts/edits": {
    summary: "Edit one or many drafts by path, all or none",
    description: "Comments and layout are kept. With a `revision`, a draft that has changed since is refused with 409.",
    access: "agents.write",
    maxBodyBytes: POLICY_BODY_BYTES,
    body: z.strictObject({
      environment: environmentName,
      drafts: z
        .array(
          z.strictObject({ agent: agentName, revision: revision.optional(), edits: z.array(policyEdit).max(5000) }),
        )
        .max(500),
    }),
    response: listOf(draftSummary),
  },
  "POST /api/v1/drafts/{environment}/{agent}/grants": {
    summary: "Add to a draft the narrowest rule that allows a call",
    description: "Refused with 422 when only loosening a deny, a requirement or a guardrail would allow it.",
    access: "agents.write",
    params: draftParams,
    body: loggedCall,
    response: z.object({ tier: z.enum(TIERS), changes: z.array(z.string()) }),
  },
  "POST /api/v1/drafts/{environment}/{agent}/tests": {
    summary: "Add to a draft a test that expects what the draft now decides for a call",
    access: "agents.write",
    params: draftParams,
    body: loggedCall,
    response: z.object({
      expect: z.enum(TIERS),
      replaced: z.boolean().describe("There was a test of this very call."),
    }),
  },
  "POST /api/v1/drafts/{environment}/{agent}/from-traffic": {
    summary: "Make a draft grant just what the last 14 days' calls needed",
    access: "agents.write",
    params: draftParams,
    body: z.strictObject({ revision }),
    response: z.object({
      calls: z.int(),
      capped: z.boolean().describe("There were more, and only the most recent were used."),
      refused: z
        .array(z.object({ tool: z.string(), reason: z.string(), count: z.int() }))
        .describe("Calls that stay denied."),
    }),
  },
} satisfies Endpoints;
