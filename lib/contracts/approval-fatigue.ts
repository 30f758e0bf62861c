import * as z from "zod";
import { policyEdit } from "./drafts";
import type { Endpoints } from "./endpoint";

const tally = z.object({
  approved: z.int(),
  rejected: z.int(),
  edited: z.int().describe("Approved only after an edit."),
  median_ms: z.number().nullable().describe("From the request to the answer."),
});

export const ruleFatigue = tally.extend({
  agent: z.string(),
  environment: z.string(),
  tool: z.string(),
  rule: z.string().nullable(),
  tier: z.enum(["medium", "high"]),
  suggestion: z
    .object({ tier: z.enum(["low", "medium"]), version: z.int(), edits: z.array(policyEdit) })
    .nullable()
    .describe("For a rule that is always approved: the edits to the live version that lower it."),
});
export type RuleFatigue = z.infer<typeof ruleFatigue>;

const approverFatigue = tally.extend({
  email: z.string(),
  signs: z.array(z.string()).describe("Of rubber-stamping, each as a sentence."),
});

export const fatigue = tally.extend({
  p90_ms: z.number().nullable(),
  unanswered: z.int().describe("Expired with no decision."),
  rules: z.array(ruleFatigue),
  approvers: z.array(approverFatigue),
});
export type Fatigue = z.infer<typeof fatigue>;

export const fatigueEndpoints = {
  "GET /api/v1/approvals/fatigue": {
    summary: "How approvers' attention is spent",
    access: "monitoring.read",
    query: z.object({ days: z.coerce.number().int().min(1).max(90).default(30) }),
    response: fatigue,
  },
} satisfies Endpoints;
