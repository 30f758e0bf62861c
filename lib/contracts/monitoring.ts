import * as z from "zod";
import { identifier } from "@/lib/ledger/event";
import { agentName, environmentName, idParams, listOf, pageQuery, timestamp, typedText } from "./common";
import { dashboardEndpoints } from "./dashboards";
import type { Endpoints } from "./endpoint";

const level = z.literal([0, 1, 2, 3]).describe("1 limits concurrency, 2 disables sensitive tools, 3 all tools.");

const scope = z
  .strictObject({
    agent: agentName.optional(),
    user: identifier.optional(),
    tenant: identifier.optional(),
    runtime: identifier.optional(),
    request_id: identifier.optional(),
  })
  .describe("Holds for the callers that match every field given. Empty, it holds for all.");

const amount = z.number().min(0).max(1e20);

export const restrictionSummary = z.object({
  id: z.string(),
  environment: z.string().nullable(),
  scope,
  level,
  reason: z.string(),
  actor: z.string().nullable().describe("Null when the breaker acted by itself."),
  alert_id: z.uuid().nullable(),
  changed_at: timestamp,
  applied: z.int().describe("How many of the runtimes that it concerns have applied it."),
  not_applied: z.array(z.object({ id: z.string(), name: z.string(), last_seen_at: timestamp })),
});
export type RestrictionSummary = z.infer<typeof restrictionSummary>;

const ALERT_STATUSES = ["open", "acknowledged", "resolved"] as const;

export const alert = z.object({
  id: z.uuid(),
  environment: z.string(),
  agent: z.string(),
  kind: z.enum(["breaker", "unusual", "first_use"]),
  about: z.string().describe("The signal that was out of line, or `tool` or `host`."),
  level: z.int(),
  title: z.string(),
  text: z.string(),
  status: z.enum(ALERT_STATUSES),
  started_at: timestamp,
  last_seen_at: timestamp,
  acknowledged_by: z.string().nullable(),
  resolved_by: z.string().nullable(),
  note: z.string().nullable(),
  expected: z.boolean(),
});
export type Alert = z.infer<typeof alert>;

export const monitoringEndpoints = {
  ...dashboardEndpoints,
  "GET /api/v1/alerts": {
    summary: "List alerts, the newest first",
    access: "monitoring.read",
    query: pageQuery.extend({
      status: z.enum([...ALERT_STATUSES, "unresolved"]).optional(),
      environment: environmentName.optional(),
      agent: agentName.optional(),
    }),
    response: listOf(alert),
  },
  "PATCH /api/v1/alerts/{id}": {
    summary: "Acknowledge or resolve an alert",
    description: "Resolving lifts no restriction. `expected` takes the permission `breaker.restore`.",
    access: "breaker.tighten",
    params: idParams,
    body: z.strictObject({
      status: z.enum(["acknowledged", "resolved"]),
      note: typedText(1000).optional(),
      expected: z.boolean().optional().describe("This is normal, so the baseline may learn from it."),
    }),
    response: alert,
  },
  "GET /metrics": {
    summary: "This replica's own figures, for Prometheus",
    access: "public",
    rawResponse: "text/plain",
  },
  "GET /api/v1/controls": {
    summary: "List the restrictions in force, and which runtimes have applied them",
    access: "monitoring.read",
    response: listOf(restrictionSummary),
  },
  "PUT /api/v1/controls": {
    summary: "Set the breaker's level for a scope",
    description:
      "Level 3 with `scope: {request_id}` stops one task, and with `scope: {}` everything. Lowering a level takes the permission `breaker.restore`, and from 2 or 3 a reason.",
    access: "breaker.tighten",
    body: z.strictObject({
      environment: environmentName.nullish().describe("Every environment when absent."),
      scope,
      level,
      reason: typedText(1000).optional(),
      expected: z
        .boolean()
        .optional()
        .describe("With level 0: the activity was normal, so the baseline may learn from it."),
    }),
  },
  "POST /api/v1/leases": {
    summary: "Lease a block of a shared limit or budget",
    description: "The SDK's own route. It replaces the holder's last lease.",
    access: "runtime",
    body: z.strictObject({
      agent: agentName,
      rule: typedText(120).describe("Such as `limits.calls_per_day` or `budgets.refunds`."),
      subject: z.string().max(200).describe("The agent, user, tenant or runtime whose count it is."),
      holder: z.uuid(),
      spent: amount.describe("What was used since the last lease."),
      keep: amount.describe("The part of the last lease that may still be in use."),
      need: amount,
      want: amount,
    }),
    response: z.object({ used: z.number(), granted: z.number(), lasts_ms: z.number() }),
  },
} satisfies Endpoints;
