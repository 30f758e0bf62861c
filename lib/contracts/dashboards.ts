import * as z from "zod";
import { DURATION } from "@/lib/policy/duration";
import { breakerSettings } from "@/lib/policy/schema/breaker";
import { agentName, DEFAULT_ENVIRONMENT, environmentName, timestamp } from "./common";
import type { Endpoints } from "./endpoint";

const values = z.array(z.number().nullable());
const series = z.object({
  values: values.describe("One for each step: a count a minute, or a share."),
  low: values.describe("The normal band. Null while learning."),
  high: values,
  total: z.number().nullable(),
});

const metrics = z.object({
  calls: series,
  sensitive: series,
  denial_rate: series,
  rejection_rate: series,
  errors: series,
  filter_hits: series,
  tokens: series,
});
export type Metric = keyof z.infer<typeof metrics>;

export const dashboard = z.object({
  environment: z.string(),
  from: timestamp,
  to: timestamp,
  step_ms: z.int(),
  learning: z.object({ days: z.int(), of_days: z.int(), calls: z.int(), of_calls: z.int() }).nullable(),
  generated: z.boolean().describe("Whether it holds some of the sample agents' made-up history."),
  metrics,
  markers: z.array(z.object({ at: timestamp, kind: z.enum(["publish", "alert", "breaker"]), text: z.string() })),
  top_denials: z.array(z.object({ agent: z.string(), tool: z.string(), rule: z.string(), count: z.int() })),
  agents: z.array(z.object({ name: z.string(), calls: z.int(), denied: z.int(), errors: z.int(), tokens: z.number() })),
  first_uses: z.array(z.object({ agent: z.string(), kind: z.string(), name: z.string(), at: timestamp })),
  approvals: z.object({
    pending: z.int(),
    oldest_at: timestamp.nullable(),
    median_wait_ms: z.number().nullable(),
    p95_wait_ms: z.number().nullable(),
  }),
  breaker: z
    .union([z.literal("off"), breakerSettings])
    .nullable()
    .describe("The agent's live settings."),
});
export type Dashboard = z.infer<typeof dashboard>;

const breakerPreview = z.object({
  days: z.int(),
  thresholds: z.array(z.object({ signal: z.string(), per_minute: z.number(), trips: z.boolean() })).describe("Now."),
  total: z.int(),
  episodes: z.array(z.object({ from: timestamp, to: timestamp, level: z.int(), text: z.string() })),
});
export type BreakerPreview = z.infer<typeof breakerPreview>;

export const dashboardEndpoints = {
  "GET /api/v1/monitoring": {
    summary: "Read the dashboard of an environment, or of one agent",
    access: "monitoring.read",
    query: z.object({
      environment: environmentName.optional().describe("When absent, `production` unless only others have activity."),
      agent: agentName.optional(),
      range: z.string().regex(DURATION, "must be a duration such as 1h or 30d").default("24h"),
      to: z.iso.datetime({ offset: true }).optional().describe("Now when absent."),
    }),
    response: dashboard,
  },
  "POST /api/v1/monitoring/preview": {
    summary: "See when the breaker would have acted in the last 7 days, with other thresholds",
    access: "monitoring.read",
    body: z.strictObject({
      environment: environmentName.default(DEFAULT_ENVIRONMENT),
      agent: agentName,
      breaker: breakerSettings,
    }),
    response: breakerPreview,
  },
} satisfies Endpoints;
