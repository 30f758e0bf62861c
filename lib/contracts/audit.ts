import * as z from "zod";
import { identifier, storedEvent } from "@/lib/ledger/event";
import { quoteInexactNumbers } from "@/lib/ledger/exact-numbers";
import { auditReviewEndpoints } from "./audit-review";
import { agentName, listOf, timestamp } from "./common";
import type { Endpoints } from "./endpoint";
import { MAX_BATCH_BYTES, MAX_BATCH_EVENTS, MAX_TRACE_BYTES } from "./event-limits";

const TXN = /^[1-8]?\d{1,18}$/;
const FEED_CURSOR = /^(now|[1-8]?\d{1,18}(~\d{1,16}~[\w./-]{1,200})?)$/;

const eventBatch = z.object({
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
  ...auditReviewEndpoints,
  "POST /v1/traces": {
    summary: "Push OpenTelemetry spans (OTLP over HTTP)",
    description: "Protobuf or JSON, with or without gzip. Spans join a timeline as observed, and enforce nothing.",
    access: "runtime",
    maxBodyBytes: MAX_TRACE_BYTES,
    // A collector's usual batch of 8,192 spans, with 25 attributes each.
    maxBodyValues: 1_000_000,
    takesAnyDepth: true,
    beforeParse: quoteInexactNumbers,
    rawBody: ["application/x-protobuf", "application/json"],
    rawResponse: "application/x-protobuf",
  },
  "POST /api/v1/events": {
    summary: "Push a batch of events",
    description: "Idempotent. After a 200 the whole batch is dealt with, and none of it needs sending again.",
    access: "runtime",
    maxBodyBytes: MAX_BATCH_BYTES,
    takesAnyDepth: true,
    beforeParse: quoteInexactNumbers,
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
    query: z.object({
      after: z
        .string()
        .regex(TXN, "must be the `next` of an earlier answer")
        .optional()
        .describe("The `next` of an earlier answer, to get what has arrived since. Some events may come again."),
    }),
    response: z.object({
      events: z.array(storedEvent),
      sub_requests: z.array(z.object({ request_id: z.string(), agent: z.string().nullable() })),
      has_more: z.boolean().describe("The request has more than 50,000 events or 32 MB. An export holds them all."),
      next: z.string(),
    }),
  },
  "GET /api/v1/audit/feed": {
    summary: "Follow the log",
    description:
      "Gives each event exactly once, however late it was committed. Keep `next` once its page is dealt with.",
    access: "audit.export",
    query: z.object({
      after: z
        .string()
        .regex(FEED_CURSOR, "must be the `next` of an earlier page, or `now`")
        .optional()
        .describe("The `next` of the page before, or `now`. The start of the log when absent."),
      limit: z.coerce.number().int().min(1).max(5000).default(1000),
      wait: z.coerce.number().min(0).max(55).default(0).describe("Seconds to wait for a first event."),
    }),
    response: z.object({ items: z.array(storedEvent), next: z.string() }),
  },
} satisfies Endpoints;
