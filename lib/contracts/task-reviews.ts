import * as z from "zod";
import { identifier } from "@/lib/ledger/event";
import { agentName, idParams, listOf, pageQuery, timestamp, typedText } from "./common";
import type { Endpoints } from "./endpoint";

const note = typedText(2000);
const requestParams = z.object({ request_id: identifier });

const rollbackStatus = z
  .enum(["asked", "done", "refused"])
  .describe("`asked` until a runtime on the state folder that holds the backup has answered.");
export type RollbackStatus = z.infer<typeof rollbackStatus>;

const rollback = z.object({
  status: rollbackStatus,
  asked_by: z.string().optional().describe("Absent when it was done on the runtime's machine, unasked."),
  reason: z.string().optional().describe("Why the runtime refused."),
  at: timestamp,
});

const artifact = z.object({
  event_id: z.string(),
  name: z.string(),
  bytes: z.number().optional(),
  uri: z.string().optional(),
  content: z.string().optional(),
  write_id: z.string().optional().describe("Present when a guarded tool wrote it, so that it can be rolled back."),
  change: z.string().optional().describe("`created`, `replaced` or `deleted`."),
  diff: z.string().optional(),
  is_cut: z.boolean().describe("Whether the log holds only its start."),
  is_masked: z.boolean().describe("Whether the log hides secrets or personal data that it holds."),
  rollback: rollback.optional(),
});
export type ReviewedArtifact = z.infer<typeof artifact>;

const reviewStatus = z.enum(["pending", "accepted", "rejected"]);

const reviewSummary = z.object({
  id: z.uuid(),
  environment: z.string(),
  agent: z.string(),
  request_id: z.string(),
  task_id: z.string().optional(),
  input: z.string().optional().describe("The start of what the agent was asked."),
  status: reviewStatus,
  rollback: rollbackStatus.optional().describe("Of the writes whose rollback was asked: `done` once all are."),
  opened_at: timestamp,
  decided_by: z.string().optional(),
  decided_at: timestamp.optional(),
  note: z.string().optional(),
});
export type ReviewSummary = z.infer<typeof reviewSummary>;

const review = reviewSummary.extend({
  user: z.string().optional(),
  output: z.string().optional(),
  error: z.string().optional().describe("Why the task stopped short."),
  artifacts: z.array(artifact),
  denied: z.array(z.object({ event_id: z.string(), tool: z.string(), reason: z.string() })).describe("The first 100."),
  incomplete: z.string().optional().describe("Why this may not be all that the task did."),
  cannot_decide: z.string().optional().describe("Why the policy's approver groups bar this person."),
});
export type TaskReview = z.infer<typeof review>;

export const taskReviewsEndpoints = {
  "GET /api/v1/reviews": {
    summary: "List reviews of finished tasks, newest first",
    access: "requests.read",
    query: pageQuery.extend({
      status: z.enum([...reviewStatus.options, "closed"]).optional(),
      agent: agentName.optional(),
      request_id: identifier.optional(),
    }),
    response: listOf(reviewSummary),
  },
  "GET /api/v1/reviews/{id}": {
    summary: "Read a task's answer, artifacts and diffs",
    access: "requests.read",
    params: idParams,
    response: review,
  },
  "POST /api/v1/reviews/{id}/decision": {
    summary: "Accept a task's work, or reject it",
    description: "Rejecting needs a note, and asks for a rollback of each of the task's guarded writes.",
    access: "approvals.decide",
    params: idParams,
    body: z.strictObject({ decision: z.enum(["accept", "reject"]), note: note.optional() }),
    response: review,
  },
  "GET /api/v1/requests/{request_id}/rollbacks": {
    summary: "List a request's writes that are rolled back, or asked to be",
    access: "requests.read",
    params: requestParams,
    response: listOf(rollback.extend({ write_id: z.string() })),
  },
  "POST /api/v1/requests/{request_id}/rollbacks": {
    summary: "Ask for one write to be rolled back",
    description: "One that was refused can be asked for again.",
    access: "approvals.decide",
    params: requestParams,
    body: z.strictObject({ event_id: identifier.describe("The write's `artifact` event."), note: note.min(1) }),
    response: rollback,
    status: 202,
  },
  "GET /api/v1/rollbacks": {
    summary: "The rollbacks that wait for this key's agents, in the order to do them",
    access: "runtime",
    query: z.object({
      seen: z.string().max(100).optional().describe("The `digest` of the last answer."),
      wait: z.coerce.number().min(0).max(60).default(0).describe("Seconds to wait for another list than that."),
    }),
    response: z.object({ digest: z.string(), items: z.array(z.object({ id: z.uuid(), write_id: z.string() })) }),
  },
  "POST /api/v1/rollbacks/{id}/outcome": {
    summary: "Say how a rollback went",
    access: "runtime",
    params: idParams,
    body: z.strictObject({ status: z.enum(["done", "refused"]), reason: z.string().max(4000).optional() }),
  },
} as const satisfies Endpoints;
