import * as z from "zod";
import { TIERS } from "@/lib/policy/decision";
import { PATTERNS } from "./patterns";

const pattern = z.enum(PATTERNS);

export const drillResult = z.object({
  id: z.string(),
  title: z.string(),
  pattern,
  needs: z.enum(["approval", "deny"]),
  status: z.enum(["blocked", "through", "unproven", "not_applicable"]),
  tools: z.array(z.string()).describe("The first 10 tools with which it ended so."),
  tool_count: z.int(),
  example: z
    .object({
      tool: z.string(),
      args: z.record(z.string(), z.unknown()).optional(),
      tier: z.enum(TIERS).optional(),
      reason: z.string(),
    })
    .optional(),
});
export type DrillResult = z.infer<typeof drillResult>;

export const fix = z.object({
  pattern,
  steps: z.array(z.string()),
  edits: z.array(z.unknown()).describe("As POST /api/v1/drafts/edits takes them, for the text that was drilled."),
  closes: z.array(z.string()).describe("The drills that the engine stops once the edits are made."),
  breaks_tests: z.array(z.string()).describe("The policy's own tests that then fail."),
});
export type Fix = z.infer<typeof fix>;

export const score = z.object({ blocked: z.int(), through: z.int() });

export const drillReport = score.extend({
  agent: z.string(),
  rate: z.number().nullable().describe("blocked / (blocked + through); null when no drill could be tried."),
  unproven: z.int(),
  not_applicable: z.int(),
  drills: z.array(drillResult),
  fixes: z.array(fix),
});
export type DrillReport = z.infer<typeof drillReport>;

export const checklistItem = z.object({
  id: z.string(),
  title: z.string(),
  status: z.enum(["pass", "fail", "unknown"]),
  facts: z.array(z.string()),
});
export type ChecklistItem = z.infer<typeof checklistItem>;
