import * as z from "zod";
import { identifier, storedEvent } from "@/lib/ledger/event";
import { agentName, idParams, listOf, pageQuery, timestamp, typedText } from "./common";
import type { Endpoints } from "./endpoint";

/** `approved` waits for the agent to come back; `used` is approved and taken up. */
export const APPROVAL_STATUSES = ["pending", "approved", "used", "rejected", "expired", "withdrawn", "void"] as const;
export type ApprovalStatus = (typeof APPROVAL_STATUSES)[number];

export const approval = z.object({
  id: z.uuid(),
  status: z.enum(APPROVAL_STATUSES),
  tier: z.enum(["medium", "high"]),
  agent: z.string(),
  environment: z.string(),
  version: z.int(),
  request_id: z.string(),
  tool: z.string(),
  args: z.unknown().describe("The real arguments, secrets excepted, while it is open; the log's masked ones after."),
  rule: z.string().nullable(),
  reason: z.string(),
  agent_reason: z.string().nullable(),
  user: z.string().nullable(),
  tenant: z.string().nullable(),
  created_at: timestamp,
  expires_at: timestamp,
  decided_by: z.string().nullable(),
  decided_at: timestamp.nullable(),
  justification: z.string().nullable(),
});
export type Approval = z.infer<typeof approval>;

export const approvalsEndpoints = {
  "GET /api/v1/approvals": {
    summary: "List approval requests, newest first",
    access: "approvals.read",
    query: pageQuery.extend({
      status: z.enum([...APPROVAL_STATUSES, "closed"]).optional(),
      agent: agentName.optional(),
      request_id: identifier.optional(),
    }),
    response: listOf(approval),
  },
  "GET /api/v1/approvals/low-risk": {
    summary: "List the last day's newest low-risk calls, which ran without asking",
    access: "approvals.read",
    response: listOf(storedEvent),
  },
  "POST /api/v1/approvals/withdraw": {
    summary: "Withdraw a cancelled task's open requests",
    access: "runtime",
    body: z.strictObject({ agent: agentName, request_id: identifier, task_id: identifier.optional() }),
    response: z.object({ withdrawn: z.int() }),
  },
  "GET /api/v1/approvals/{id}": {
    summary: "Read an approval request",
    access: "approvals.read",
    params: idParams,
    response: approval,
  },
  "POST /api/v1/approvals/{id}/decision": {
    summary: "Approve or reject",
    access: "approvals.decide",
    params: idParams,
    body: z.strictObject({
      decision: z.enum(["approve", "reject"]),
      justification: typedText(2000).optional().describe("Required to approve a high-risk call."),
    }),
    response: approval,
  },
} satisfies Endpoints;
