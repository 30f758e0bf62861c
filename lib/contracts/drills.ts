import * as z from "zod";
import { ownDrill } from "@/lib/policy/drills/drill";
import { PATTERNS } from "@/lib/policy/drills/patterns";
import { checklistItem, drillReport, drillResult, fix, score } from "@/lib/policy/drills/report";
import { agentName, environmentName, idParams, listOf, timestamp } from "./common";
import type { Endpoints } from "./endpoint";

const params = z.object({ environment: environmentName, agent: agentName });

const run = score.extend({ version: z.int(), cause: z.enum(["publish", "schedule", "manual"]), ran_at: timestamp });
export type DrillRun = z.infer<typeof run>;

export const reviewedDrills = score.extend({
  unproven: z.int(),
  live: score.nullable().describe("The live version's score today; null when none is live."),
  open: z
    .array(drillResult.extend({ is_new: z.boolean().describe("It doesn't get through the live version.") }))
    .describe("The drills that get through, the new ones first."),
});
export type ReviewedDrills = z.infer<typeof reviewedDrills>;

const storedDrill = z.object({ id: z.uuid(), drill: ownDrill, created_by: z.string(), created_at: timestamp });

export const drillsEndpoints = {
  "GET /api/v1/drills": {
    summary: "List the live agents with their latest drill run",
    access: "agents.read",
    response: listOf(z.object({ environment: z.string(), agent: z.string(), latest: run.nullable() })),
  },
  "GET /api/v1/drills/{environment}/{agent}": {
    summary: "Try the drills on an agent's live version",
    description: "Nothing runs, and nothing is recorded.",
    access: "agents.read",
    params,
    response: drillReport.extend({ version: z.int() }),
  },
  "GET /api/v1/drills/{environment}/{agent}/runs": {
    summary: "List an agent's latest 90 drill runs, the oldest first",
    access: "agents.read",
    params,
    response: listOf(run),
  },
  "POST /api/v1/drills/{environment}/{agent}/runs": {
    summary: "Try the drills on an agent's live version, and record the score",
    access: "agents.write",
    params,
    response: run,
  },
  "POST /api/v1/drills/{environment}/{agent}/fixes": {
    summary: "Put the fix for one pattern into the agent's draft",
    description: "It is worked out and verified anew for the draft, which may differ from the live version.",
    access: "agents.write",
    params,
    body: z.strictObject({ pattern: z.enum(PATTERNS) }),
    response: fix,
  },
  "GET /api/v1/checklists/{environment}/{agent}": {
    summary: "Compute an agent's go-live checklist",
    access: "agents.read",
    params,
    response: z.object({
      items: z.array(checklistItem),
      config_checked: z.object({ by: z.string(), at: timestamp }).nullable(),
    }),
  },
  "PUT /api/v1/checklists/{environment}/{agent}/config": {
    summary: "Check the configuration of an agent's MCP client",
    description: "Only the findings are stored, never the text or a value in it.",
    access: "agents.write",
    maxBodyBytes: 4_000_000,
    params,
    body: z.strictObject({ text: z.string() }),
    response: checklistItem,
  },
  "GET /api/v1/own-drills": {
    summary: "List the organisation's own drills",
    access: "agents.read",
    response: listOf(storedDrill),
  },
  "POST /api/v1/own-drills": {
    summary: "Add a drill, which is tried on every agent",
    access: "settings.manage",
    body: ownDrill,
    response: storedDrill,
  },
  "DELETE /api/v1/own-drills/{id}": {
    summary: "Remove one of the organisation's own drills",
    access: "settings.manage",
    params: idParams,
  },
} satisfies Endpoints;
