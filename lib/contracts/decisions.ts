import * as z from "zod";
import { identifier } from "@/lib/ledger/event";
import { BOUNDS } from "@/lib/policy/bounds";
import { OUTCOMES, TIERS } from "@/lib/policy/decision";
import { taskScope } from "@/lib/policy/schema/tasks";
import { authzenEndpoints } from "./authzen";
import { agentName, timestamp } from "./common";
import type { Endpoints } from "./endpoint";

const decision = z.object({
  outcome: z.enum(OUTCOMES),
  tier: z.enum(TIERS),
  reason: z.string(),
  rule: z.string().optional(),
});

const contextText = z.string().max(4096).optional();

const callContext = z
  .looseObject({
    tenant: identifier.optional(),
    user: identifier.optional(),
    workspace: contextText,
    cwd: contextText,
    home: contextText,
  })
  .describe("From the host program, never from the model.");

export const decideRequest = z.strictObject({
  agent: agentName,
  tool: z.string().min(1).max(500),
  args: z.unknown().optional(),
  request_id: identifier,
  context: callContext.optional(),
  attempt_id: identifier.optional().describe("Names this try, so that it can be repeated after a lost answer."),
  min_tier: z.enum(TIERS).optional().describe("Can only raise the result."),
  wait: z.number().min(0).max(55).optional().describe("Seconds to wait for an approver before answering."),
  reason: z.string().max(10_000).optional().describe("The agent's own words."),
  current_text: z
    .string()
    .max(BOUNDS.replacedText)
    .optional()
    .describe("The file that a write would replace, for a diff."),
  task_id: identifier.optional(),
  task_type: identifier.optional().describe("One of the policy's `tasks`."),
  scope: taskScope.optional().describe("The task's own scope, which can only narrow."),
  flagged: z.boolean().optional().describe("Whether the task has read flagged content."),
  counted: z.boolean().optional().describe("The runtime has applied the policy's limits and budgets itself."),
  step: z.int().nonnegative().optional(),
  runtime: identifier.optional(),
});
export type DecideRequest = z.infer<typeof decideRequest>;

export const decideAnswer = decision.extend({
  approval_id: z.uuid().optional(),
  approval_status: z.enum(["pending", "used", "edited", "rejected", "expired", "withdrawn", "void"]).optional(),
  approved_args: z.unknown().optional().describe("The approver's edit. Only a call with these arguments is allowed."),
  retry_allowed: z.boolean().optional().describe("After a rejection: whether the task may use this tool again."),
  expires_at: timestamp.optional(),
});
export type DecideAnswer = z.infer<typeof decideAnswer>;

export const decisionsEndpoints = {
  ...authzenEndpoints,
  "POST /api/v1/decide": {
    summary: "Judge a call, and ask for or redeem its approval",
    description:
      "The decision is committed to the log before the answer. The same call again gives the same `approval_id` while it is pending, `allow` once after it is approved (again only for the same `attempt_id`), and `deny` after it is rejected. After an edit it gets `deny` with `approved_args`, and only that call gets `allow`. Once used or expired, it opens a new approval.",
    access: "runtime",
    maxBodyBytes: 4_000_000,
    takesAnyDepth: true,
    body: decideRequest,
    response: decideAnswer,
  },
  "POST /api/v1/decide/batch": {
    summary: "Judge several calls",
    description: "As `/decide` for each, in order, without waiting for approvers.",
    access: "runtime",
    maxBodyBytes: 4_000_000,
    takesAnyDepth: true,
    body: z.strictObject({ calls: z.array(decideRequest.omit({ wait: true })).max(1000) }),
    response: z.object({ items: z.array(decideAnswer) }),
  },
} satisfies Endpoints;
