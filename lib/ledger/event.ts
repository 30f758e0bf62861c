import * as z from "zod";
import { OUTCOMES, TIERS } from "@/lib/policy/decision";

/** What a runtime may report. */
const RUNTIME_EVENT_TYPES = ["input", "plan", "note", "decision", "result", "filter", "artifact", "output"] as const;

/** What only the control plane writes, so that an agent can't forge an approval or an admin's action. */
const SERVER_EVENT_TYPES = ["approval", "breaker", "review", "admin", "span", "tombstone"] as const;

export const EVENT_TYPES = [...RUNTIME_EVENT_TYPES, ...SERVER_EVENT_TYPES] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** An id that the host program chose. It appears in URLs and database keys. */
export const identifier = z
  .string()
  .min(1)
  .max(200)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "must not hold control characters");

const count = z.number().nonnegative();

export const planStep = z.object({ tool: z.string(), reason: z.string().optional() });
export type PlanStep = z.infer<typeof planStep>;

export const eventFields = z.object({
  type: z.enum(EVENT_TYPES),
  time: z.iso.datetime({ offset: true }).max(40).describe("By the writer's clock."),

  request_id: identifier.optional(),
  parent_request_id: identifier.optional().describe("The request that started this sub-agent."),
  task_id: identifier.optional(),
  step: z.int().nonnegative().optional().describe("Orders the events of one task."),
  call_id: identifier.optional().describe("Joins one call's decision, approval and result."),
  trace_id: identifier.optional().describe("Joins the OpenTelemetry spans of this trace to the request."),

  agent: identifier.optional(),
  version: z.int().positive().optional(),
  digest: z.string().optional().describe("Of the policy version that was in force."),
  environment: identifier.optional(),
  runtime: identifier.optional(),
  tenant: z.string().optional(),
  user: z.string().optional().describe("The person who started the task."),

  tool: z.string().optional(),
  args: z.unknown().optional().describe("With secrets and personal data masked."),
  args_digest: z.string().optional().describe("A keyed digest of the real arguments."),
  context: z.record(z.string(), z.unknown()).optional(),
  agent_reason: z.string().optional().describe("The agent's own words; nothing checks them."),
  outcome: z.enum(OUTCOMES).optional(),
  tier: z.enum(TIERS).optional(),
  rule: z.string().optional(),
  reason: z.string().optional(),
  sensitive: z.boolean().optional(),
  observed: z
    .object({ outcome: z.enum(OUTCOMES), tier: z.enum(TIERS), reason: z.string(), rule: z.string().optional() })
    .optional()
    .describe("What would have been decided, while the policy only observes."),
  limits: z.record(z.string(), z.unknown()).optional(),

  approval_id: identifier.optional(),
  prepares: z
    .array(z.string().max(100))
    .max(100)
    .optional()
    .describe("Keyed digests of the two-stage actions that it begins."),
  status: z.string().optional().describe("How it went, such as `ok`, `error`, `approved` or `rejected`."),
  action: z.string().optional().describe("What an `admin` event did, such as `agent.publish`."),
  actor: z.string().optional().describe("The person who approved or acted."),

  role: z.string().optional(),
  text: z.string().optional().describe("The input, note, justification or final output."),
  steps: z.array(planStep).optional(),

  excerpt: z.string().optional().describe("The start of a tool's result."),
  error: z.string().optional(),
  exit_code: z.int().optional(),
  output_bytes: count.optional(),
  duration_ms: count.optional(),
  tokens: count.optional(),
  cost: count.optional(),

  detail: z.record(z.string(), z.unknown()).optional().describe("Whatever else belongs to this type of event."),
  masked: z.array(z.string()).optional().describe("The paths that were masked, such as `args.email`."),
  truncated: z.array(z.string()).optional().describe("The fields that were cut to size."),
});

export type AuditEvent = z.infer<typeof eventFields>;

/** An event as it leaves a runtime: numbered from 1 within its stream. */
export const numberedEvent = eventFields.extend({ seq: z.int().positive(), type: z.enum(RUNTIME_EVENT_TYPES) });
export type NumberedEvent = z.infer<typeof numberedEvent>;

export const storedEvent = eventFields.extend({
  id: z.string().describe("`STREAM:POSITION`."),
  stream: z.string(),
  seq: z.int().describe("The writer's number for it."),
  position: z.int().describe("Its place in the stream's hash chain."),
  occurred_at: z.iso.datetime().describe("`time`, corrected to the server's clock."),
  received_at: z.iso.datetime(),
  hash: z.string(),
});
export type StoredEvent = z.infer<typeof storedEvent>;
