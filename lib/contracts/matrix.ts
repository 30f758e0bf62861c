import * as z from "zod";
import { tier, toolName } from "@/lib/policy/schema/common";
import { tool } from "@/lib/policy/schema/tools";
import { agentName, DEFAULT_ENVIRONMENT, environmentName, listOf } from "./common";
import type { Endpoints } from "./endpoint";

const environment = environmentName.default(DEFAULT_ENVIRONMENT);
const entry = z.record(z.string(), z.unknown());

const cell = z.object({
  tiers: z.array(tier).describe("The tiers that the tool's rules give, loosest first. None when it isn't listed."),
  conditions: z.boolean(),
  edited: z.boolean().describe("The draft differs here from what is live."),
});

const matrixTool = z.object({
  name: z.string(),
  group: z.string(),
  sensitive: z.boolean(),
  triage: z.string().nullable(),
  waiting: z.boolean().describe("It is in the catalogue's review queue."),
  grantable: z.boolean(),
});

const matrixAgent = z.object({
  name: z.string(),
  revision: z.string().describe("Of its draft."),
  changed: z.boolean().describe("Its draft holds unpublished edits."),
  readable: z.boolean().describe("False while the draft has a syntax error. The cells are then the live ones."),
  cells: z
    .record(z.number(), z.int())
    .describe("An index into `cells`, by the index in `tools`. A tool that it never listed has none."),
});

const matrix = z.object({
  tools: z.array(matrixTool),
  cells: z.array(cell).describe("Each distinct cell, once."),
  agents: z.array(matrixAgent),
});

export type Matrix = z.infer<typeof matrix>;
export type MatrixCell = z.infer<typeof cell>;
export type MatrixTool = z.infer<typeof matrixTool>;
export type MatrixAgent = z.infer<typeof matrixAgent>;

export const matrixEndpoints = {
  "GET /api/v1/matrix": {
    summary: "Read every agent's grants, as drafted",
    access: "agents.read",
    query: z.object({ environment }),
    response: matrix,
  },
  "GET /api/v1/matrix/export": {
    summary: "Export the matrix as CSV, a tool a row",
    access: "agents.read",
    query: z.object({ environment, of: z.enum(["live", "drafts"]).default("live") }),
    rawResponse: "text/csv",
  },
  "GET /api/v1/matrix/cell": {
    summary: "Read one agent's entry for one tool",
    access: "agents.read",
    query: z.object({ environment, agent: agentName, tool: toolName }),
    response: z.object({
      revision: z.string(),
      listed: z.boolean(),
      entry: entry.nullable().describe("As drafted; else what granting would copy; null when it can't be granted."),
      live: entry.nullable(),
      tables: z.array(z.string()).describe("Which of read, write, commands, hosts and tables the draft has."),
    }),
  },
  "POST /api/v1/matrix/edits": {
    summary: "Set the cells of these agents and tools in their drafts, all or none",
    description: "A tool that an agent doesn't list yet is copied from the catalogue, where it must be accepted.",
    access: "agents.write",
    body: z.strictObject({
      environment,
      agents: z
        .array(
          z.strictObject({
            name: agentName,
            revision: z.string().max(64).optional().describe("A draft that has changed since is refused with 409."),
          }),
        )
        .min(1)
        .max(100),
      tools: z.array(toolName).min(1).max(1000),
      set: z
        .union([tier, z.literal("none"), tool.pick({ require: true, tier: true, rules: true })])
        .describe("A tier, which keeps each cell's conditions; none, which unlists the tools; or a whole grant."),
    }),
    response: listOf(z.object({ agent: z.string(), revision: z.string(), changed: z.boolean() })),
  },
} satisfies Endpoints;
