import * as z from "zod";
import { identifier } from "@/lib/ledger/event";
import { agentName, environmentName, listOf, timestamp, typedText } from "./common";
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

export const monitoringEndpoints = {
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
