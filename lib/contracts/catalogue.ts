import * as z from "zod";
import { argumentPath, name, toolName } from "@/lib/policy/schema/common";
import { KINDS } from "@/lib/policy/schema/tools";
import { listOf, timestamp, typedText } from "./common";
import type { Endpoints } from "./endpoint";
import { matrixEndpoints } from "./matrix";

export const CATALOGUE_LIMITS = {
  bodyBytes: 4_000_000,
  toolsPerList: 1000,
  charactersPerTool: 100_000,
  depthPerTool: 40,
  waitingPerKey: 2000,
  tools: 10_000,
} as const;

const jsonObject = z.record(z.string(), z.unknown());
const triage = z.enum(["required", "optional", "not_needed"]);
const kinds = z.record(argumentPath, z.enum(KINDS));
const toolNames = z.array(toolName).min(1).max(CATALOGUE_LIMITS.tools);
const server = name.optional().describe("The MCP server's name. Its tools are listed as server/tool.");

const definition = z.object({
  description: z.string().optional(),
  input: jsonObject,
  output: jsonObject.optional(),
  read_only: z.boolean().describe("The server's own claim."),
});

const toolSummary = z.object({
  name: z.string(),
  summary: z.string().describe("The start of its description."),
  state: z.enum(["new", "changed", "accepted", "rejected"]).describe("New and changed tools are the review queue."),
  waiting: z
    .object({ digest: z.string(), by: z.string(), reported: z.boolean(), at: timestamp })
    .nullable()
    .describe("What waits for review: a person imported it, or a runtime's key reported it."),
  kinds,
  kinds_confirmed: z.boolean(),
  group: z.string().nullable(),
  sensitive: z.boolean(),
  triage: triage.nullable(),
});

const toolDetail = toolSummary.extend({
  accepted: definition.nullable(),
  accepted_by: z.string().nullable(),
  pending: definition.nullable(),
});

const intake = z.object({
  new: z.array(z.string()),
  changed: z.array(z.string()),
  unchanged: z.int(),
  notes: z.array(z.string()).describe("What was left out, and why."),
});

const outdatedDraft = z.object({ environment: z.string(), agent: z.string(), tools: z.array(z.string()) });

export type ToolDefinition = z.infer<typeof definition>;
export type ToolSummary = z.infer<typeof toolSummary>;
export type ToolDetail = z.infer<typeof toolDetail>;
export type Triage = z.infer<typeof triage>;
export type Intake = z.infer<typeof intake>;

export const catalogueEndpoints = {
  ...matrixEndpoints,
  "POST /api/v1/catalogue/reports": {
    summary: "Report the tools that a runtime sees",
    description: "What is new or differs waits for review. A report never changes what is accepted.",
    access: "runtime",
    maxBodyBytes: CATALOGUE_LIMITS.bodyBytes,
    body: z.strictObject({
      server,
      tools: z
        .array(z.looseObject({ name: z.string() }))
        .max(CATALOGUE_LIMITS.toolsPerList)
        .describe("As in an MCP tools/list result: name, description, inputSchema, outputSchema, annotations."),
    }),
    response: intake,
  },
  "POST /api/v1/catalogue/imports": {
    summary: "Import an MCP tools/list result",
    description: "What is new or differs waits for review.",
    access: "agents.write",
    maxBodyBytes: CATALOGUE_LIMITS.bodyBytes,
    body: z.strictObject({ server, text: z.string().describe("The result, its JSON-RPC envelope, or the bare list.") }),
    response: intake,
  },
  "GET /api/v1/catalogue/tools": {
    summary: "List the catalogue",
    access: "agents.read",
    response: listOf(toolSummary),
  },
  "GET /api/v1/catalogue/tool": {
    summary: "Read a tool, with what is accepted and what waits",
    access: "agents.read",
    query: z.object({ name: toolName }),
    response: toolDetail,
  },
  "PATCH /api/v1/catalogue/tools": {
    summary: "Set the group, sensitivity, triage state or argument kinds of tools",
    access: "agents.write",
    body: z.strictObject({
      names: toolNames,
      group: typedText(100).min(1).nullable().optional(),
      sensitive: z.boolean().optional(),
      triage: triage.nullable().optional(),
      kinds: kinds.optional().describe("Replaces the suggested kinds, and confirms them."),
    }),
  },
  "POST /api/v1/catalogue/removals": {
    summary: "Take tools out of the catalogue",
    description: "Policies keep their own copies.",
    access: "agents.write",
    body: z.strictObject({ names: toolNames }),
  },
  "POST /api/v1/catalogue/reviews": {
    summary: "Accept or reject what waits for review, all or none",
    description: "It is refused with 409 unless each `digest` is still the one that waits. Accepting grants nothing.",
    access: "agents.write",
    maxBodyBytes: CATALOGUE_LIMITS.bodyBytes,
    body: z.strictObject({
      decision: z.enum(["accept", "reject"]),
      tools: z
        .array(z.strictObject({ name: toolName, digest: z.string().max(64) }))
        .min(1)
        .max(CATALOGUE_LIMITS.tools),
    }),
  },
  "GET /api/v1/catalogue/outdated": {
    summary: "List the agents that hold an older copy of a tool than the catalogue",
    access: "agents.read",
    response: listOf(outdatedDraft),
  },
  "POST /api/v1/catalogue/updates": {
    summary: "Bring the older copies of tools up to date, in drafts",
    access: "agents.write",
    body: z.strictObject({ names: toolNames.optional().describe("Only these tools.") }),
    response: listOf(outdatedDraft),
  },
} satisfies Endpoints;
