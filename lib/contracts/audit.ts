import * as z from "zod";
import { identifier, storedEvent } from "@/lib/ledger/event";
import { agentName, listOf, timestamp } from "./common";
import type { Endpoints } from "./endpoint";
import { MAX_BATCH_BYTES, MAX_BATCH_EVENTS } from "./event-limits";

export const eventBatch = z.object({
  stream: z
    .string()
    .regex(/^[\w.-]{1,100}$/, "must be up to 100 letters, digits, dots, dashes and underscores")
    .describe("One writer's own random id."),
  sent_at: z.iso.datetime({ offset: true }).optional().describe("The writer's clock now, to correct its times by."),
  events: z
    .array(z.unknown())
    .max(MAX_BATCH_EVENTS)
    .describe("Events, each with a `seq` that counts from 1. They are checked one by one."),
});
export type EventBatch = z.infer<typeof eventBatch>;

export const batchReceipt = z.object({
  accepted: z.int(),
  duplicates: z.int(),
  rejected: z.array(z.object({ index: z.int(), seq: z.int().nullable(), reason: z.string() })),
});
export type BatchReceipt = z.infer<typeof batchReceipt>;

export const requestSummary = z.object({
  request_id: z.string(),
  agent: z.string().nullable(),
  environment: z.string().nullable(),
  user: z.string().nullable(),
  input: z.string().nullable(),
  allowed: z.int(),
  asked: z.int(),
  denied: z.int(),
  finished: z.boolean(),
  last_event_at: timestamp,
});
export type RequestSummary = z.infer<typeof requestSummary>;

export const auditEndpoints = {
  "POST /api/v1/events": {
    summary: "Push a batch of events",
    description: "Idempotent. After a 200 the whole batch is dealt with, and none of it needs sending again.",
    access: "runtime",
    maxBodyBytes: MAX_BATCH_BYTES,
    body: eventBatch,
    response: batchReceipt,
  },
  "GET /api/v1/requests": {
    summary: "List the most recent requests",
    access: "audit.read",
    query: z.object({ agent: agentName.optional(), limit: z.coerce.number().int().min(1).max(100).default(20) }),
    response: listOf(requestSummary),
  },
  "GET /api/v1/requests/{request_id}": {
    summary: "Read one request's events, in causal order",
    access: "requests.read",
    params: z.object({ request_id: identifier }),
    response: z.object({ events: z.array(storedEvent) }),
  },
} satisfies Endpoints;
