import * as z from "zod";
import { EVENT_TYPES, identifier, storedEvent } from "@/lib/ledger/event";
import { FAULT_KINDS } from "@/lib/ledger/faults";
import { OUTCOMES, TIERS } from "@/lib/policy/decision";
import { cursor, listOf, signed, timestamp } from "./common";
import type { Endpoints } from "./endpoint";

const name = z.string().min(1).max(500).optional();
const moment = z
  .union(
    [z.iso.datetime({ offset: true }), z.iso.date()],
    "must be a date, or a time with its zone: 2027-01-31T09:00:00Z",
  )
  .refine((time) => time >= "1970" && time < "9999", "must be between the years 1970 and 9998")
  .optional();

/** Strict, because a misspelt filter would otherwise select everything. */
export const eventFilter = z.strictObject({
  request_id: identifier.optional(),
  type: z.enum(EVENT_TYPES).optional(),
  outcome: z.enum(OUTCOMES).optional(),
  tier: z.enum(TIERS).optional(),
  environment: name,
  agent: name,
  tool: name,
  user: name,
  tenant: name,
  runtime: name,
  rule: name,
  status: name.describe("One, or several with commas between."),
  sensitive: z.literal("true").optional(),
  from: moment.describe("Events that happened at or after this time. A date means its start in UTC."),
  to: moment.describe("Events that happened before this time."),
  text: name.describe("Found anywhere in the event's JSON, in either case."),
});
export type EventFilter = z.infer<typeof eventFilter>;

export const verification = z.object({
  ok: z.boolean(),
  events: z.int(),
  checkpoints: z.int(),
  faults: z
    .array(z.object({ kind: z.enum(FAULT_KINDS), event: z.string().optional(), message: z.string() }))
    .describe("The first 100, oldest first."),
  fault_count: z.int(),
});
export type Verification = z.infer<typeof verification>;

const unpairedCall = z.object({
  event: z.string(),
  request_id: z.string(),
  agent: z.string().nullable(),
  tool: z.string().nullable(),
  occurred_at: timestamp,
});

const findings = <Item extends z.ZodType>(item: Item) =>
  z.object({ count: z.int(), items: z.array(item).describe("The newest 50.") });

export const completeness = z.object({
  gaps: findings(
    z.object({
      stream: z.string(),
      environment: z.string().nullable(),
      agents: z.array(z.string()),
      missing: z.int(),
      ranges: z.array(z.object({ from: z.int(), to: z.int() })).describe("The first 10 runs of missing numbers."),
      last_event_at: timestamp,
    }),
  ),
  silent_runtimes: findings(
    z.object({ id: z.string(), name: z.string(), agents: z.array(z.string()), last_seen_at: timestamp }),
  ),
  without_decision: findings(unpairedCall),
  without_result: findings(unpairedCall),
  refused_events: z.int().describe("Tombstones."),
});
export type Completeness = z.infer<typeof completeness>;

const retentionDays = z.int().min(1).max(36_500).nullable().describe("Null keeps everything.");

export const auditReviewEndpoints = {
  "GET /api/v1/events": {
    summary: "Search the log, newest first",
    description: "With `text`, a page reads a bounded number of events, so it can be empty and still have a `next`.",
    access: "audit.read",
    query: eventFilter.extend({
      limit: z.coerce.number().int().min(1).max(500).default(50),
      after: cursor(/^\d{1,14}~\d{1,16}~[\w./-]{1,200}$/),
    }),
    response: listOf(storedEvent).extend({ searched_to: timestamp.nullable().describe("How far back it has read.") }),
  },
  "GET /api/v1/audit/export": {
    summary: "Export the log, or the part that a filter selects",
    description: "JSON Lines can be checked with `gatehouse verify`; CSV is for reading.",
    access: "audit.export",
    query: eventFilter.extend({ format: z.enum(["jsonl", "csv"]).default("jsonl") }),
    rawResponse: "application/jsonl",
  },
  "GET /api/v1/audit/checkpoint": {
    summary: "Seal the log up to now, and get the checkpoint to keep elsewhere",
    access: "audit.read",
    response: signed,
  },
  "POST /api/v1/audit/verification": {
    summary: "Recompute every hash and signature in the log",
    access: "audit.export",
    maxBodyBytes: 2_000_000,
    body: z.strictObject({ checkpoint: signed.optional().describe("One that was kept elsewhere.") }),
    response: verification,
  },
  "GET /api/v1/audit/completeness": {
    summary: "List what the log shows to be missing",
    access: "audit.read",
    query: z.object({
      days: z.coerce.number().int().min(1).max(36_500).default(7),
      grace: z.coerce
        .number()
        .min(0)
        .max(86_400)
        .default(600)
        .describe("Seconds that a call has to report its result."),
    }),
    response: completeness,
  },
  "GET /api/v1/audit/status": {
    summary: "Read the last checkpoint's time, the retention setting and the log's size",
    access: "audit.read",
    response: z.object({
      fingerprint: z.string(),
      checkpoint: z.object({ number: z.int(), time: timestamp }).nullable(),
      retention_days: retentionDays,
      expired_before: z.string().nullable().describe("The first month that retention has not removed, as `2027-01`."),
      months: z.array(z.object({ month: z.string(), bytes: z.number() })),
    }),
  },
  "PUT /api/v1/audit/retention": {
    summary: "Set how long events are kept",
    description: "Within an hour, each calendar month that ended longer ago than this is removed for good.",
    access: "settings.manage",
    body: z.strictObject({ days: retentionDays }),
  },
} satisfies Endpoints;
