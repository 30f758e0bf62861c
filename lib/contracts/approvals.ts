import * as z from "zod";
import { identifier, planStep, storedEvent } from "@/lib/ledger/event";
import { fatigueEndpoints } from "./approval-fatigue";
import { agentName, idParams, listOf, pageQuery, timestamp, typedText } from "./common";
import type { Endpoints } from "./endpoint";
import { passkeyOptions, passkeySignature, passkeysEndpoints } from "./passkeys";

/** `approved` waits for the agent to come back; `used` is approved and taken up. */
export const APPROVAL_STATUSES = ["pending", "approved", "used", "rejected", "expired", "withdrawn", "void"] as const;
export type ApprovalStatus = (typeof APPROVAL_STATUSES)[number];

const approvalTier = z.enum(["medium", "high"]);
const verdict = z.enum(["approve", "reject"]);
const digest = z.string().max(100);
const editedArgs = z
  .unknown()
  .optional()
  .describe("An edit: what may run instead. Leave hidden secrets as they are shown.");
const note = typedText(2000)
  .optional()
  .describe("Required to approve a high-risk call. The agent is told a rejection's.");

export const approvalAnswer = z.object({
  by: z.string(),
  at: timestamp,
  decision: verdict,
  justification: z.string().optional(),
  edited: z.boolean().optional(),
  in_bulk: z.boolean().optional(),
  superseded: z.boolean().optional().describe("The call or its requirements changed since, so it no longer counts."),
  signature: passkeySignature.extend({ public_key: z.string().describe("COSE, as base64url.") }).optional(),
});
export type ApprovalAnswer = z.infer<typeof approvalAnswer>;

export const approval = z.object({
  id: z.uuid(),
  status: z.enum(APPROVAL_STATUSES),
  tier: approvalTier,
  agent: z.string(),
  environment: z.string(),
  version: z.int(),
  request_id: z.string(),
  tool: z.string(),
  args: z.unknown().describe("The real arguments, secrets excepted, while it is open; the log's masked ones after."),
  edited_args: z.unknown().optional().describe("An approver's edit, which takes their place."),
  args_cut: z.boolean().describe("Whether the arguments given here are not whole."),
  hidden_effects: z
    .array(z.string())
    .describe("All that a command line does, when a secret in it is hidden. Not in brief."),
  kinds: z.record(z.string(), z.string()).describe("What arguments name, such as a `command` or a file to `write`."),
  digest: digest.describe("Of the call that an approval would allow."),
  context: z.record(z.string(), z.unknown()),
  rule: z.string().nullable(),
  reason: z.string(),
  agent_reason: z.string().nullable(),
  user: z.string().nullable(),
  tenant: z.string().nullable(),
  groups: z.array(z.string()),
  tenant_groups: z.array(z.string()),
  escalated_to: z.array(z.string()),
  quorum: z.int(),
  passkey: z.boolean(),
  cannot_answer: z.string().nullable().describe("Why the caller may neither approve nor reject it."),
  cannot_approve: z.string().nullable().describe("Why the caller may not approve it as it stands."),
  agent_waiting: z.boolean(),
  answers: z.array(approvalAnswer),
  created_at: timestamp,
  expires_at: timestamp,
  decided_by: z.string().nullable(),
  decided_at: timestamp.nullable(),
  justification: z.string().nullable(),
  retry_allowed: z.boolean(),
  closed_because: z.string().nullable(),
  execution: z
    .enum(["not_yet", "started", "ran", "failed", "never_ran"])
    .nullable()
    .describe("What became of an approved call. It is `started` until the runtime reports a result."),
});
export type Approval = z.infer<typeof approval>;

export const approvalBackground = z.object({
  input: z.string().nullable(),
  plan: z.array(planStep),
  steps: z.array(storedEvent).describe("The last 20 notes and decisions before it."),
  more_steps: z.boolean(),
  current_text: z.string().nullable().describe("Of the file that a write would replace, if the runtime sent it."),
  similar: z.array(approval).describe("The last 20 answered calls of this agent and tool, in brief."),
});
export type ApprovalBackground = z.infer<typeof approvalBackground>;

const EDIT_BYTES = 4_000_000;

export const approvalsEndpoints = {
  ...passkeysEndpoints,
  ...fatigueEndpoints,
  "GET /api/v1/approvals": {
    summary: "List approval requests",
    description: "An approver gets those of their own groups; an admin gets all.",
    access: "approvals.read",
    query: pageQuery.extend({
      status: z.enum([...APPROVAL_STATUSES, "closed"]).optional(),
      agent: agentName.optional(),
      request_id: identifier.optional(),
      order: z.enum(["newest", "oldest"]).default("newest"),
      detail: z.enum(["full", "brief"]).default("full").describe("`brief` cuts long arguments short."),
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
  "POST /api/v1/approvals/decisions": {
    summary: "Approve or reject several",
    description: "Each is answered by itself. A high-risk call is never approved this way.",
    access: "approvals.decide",
    body: z.strictObject({ ids: z.array(z.uuid()).min(1).max(100), decision: verdict, justification: note }),
    response: z.object({
      answered: z.array(z.uuid()),
      refused: z.array(z.object({ id: z.uuid(), reason: z.string() })),
    }),
  },
  "GET /api/v1/approvals/{id}": {
    summary: "Read an approval request",
    access: "approvals.read",
    params: idParams,
    response: approval,
  },
  "GET /api/v1/approvals/{id}/background": {
    summary: "Read what led to a request, and how similar ones were answered",
    access: "approvals.read",
    params: idParams,
    response: approvalBackground,
  },
  "POST /api/v1/approvals/{id}/preview": {
    summary: "Find what approving would take, with or without an edit",
    access: "approvals.decide",
    params: idParams,
    maxBodyBytes: EDIT_BYTES,
    body: z.strictObject({ args: editedArgs, digest: digest.optional() }),
    response: z.object({ tier: approvalTier, quorum: z.int(), passkey_options: passkeyOptions.nullable() }),
  },
  "POST /api/v1/approvals/{id}/decision": {
    summary: "Approve or reject",
    access: "approvals.decide",
    params: idParams,
    maxBodyBytes: EDIT_BYTES,
    body: z.strictObject({
      decision: verdict,
      justification: note,
      args: editedArgs,
      digest: digest.optional().describe("Of the call as you read it. Required to approve another's edit."),
      allow_retry: z.boolean().optional().describe("With a rejection: the task may ask again with other arguments."),
      signature: passkeySignature.optional().describe("Made with the preview's `passkey_options`."),
    }),
    response: approval,
  },
} satisfies Endpoints;
