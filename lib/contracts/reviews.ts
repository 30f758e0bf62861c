import * as z from "zod";
import { OUTCOMES, TIERS } from "@/lib/policy/decision";
import { DEFAULT_ENVIRONMENT, environmentName, timestamp } from "./common";
import { POLICY_BODY_BYTES, pin, policySource, recordedCall } from "./drafts";
import { reviewedDrills } from "./drills";
import type { Endpoints } from "./endpoint";

const tier = z.enum(TIERS);
const line = z.int().optional().describe("In the text that was sent, counted from 1.");

const note = z.object({
  message: z.string(),
  remedy: z.string().optional(),
  path: z.array(z.union([z.string(), z.int()])).readonly(),
  line,
  column: z.int().optional(),
});
export type Note = z.infer<typeof note>;

export const change = z.object({ direction: z.enum(["wider", "narrower", "other"]), text: z.string() });
export type ReviewedChange = z.infer<typeof change>;

const flip = z.object({
  tool: z.string(),
  before: tier,
  after: tier,
  count: z.int(),
  examples: z.array(
    z.object({ request_id: z.string().optional(), time: timestamp, args: z.string(), reason: z.string() }),
  ),
});
export type Flip = z.infer<typeof flip>;

const replay = z.object({
  calls: z.int().describe("Recorded in the last 7 days."),
  capped: z.boolean().describe("There were more, and only the most recent were replayed."),
  unreplayable: z.int().describe("A rule reads a value that the log holds masked or cut short."),
  wider: z.int(),
  narrower: z.int(),
  flips: z.array(flip).describe("Calls that get another tier than under the live version; the 100 largest groups."),
  approvals_per_day: z.object({ before: z.number(), after: z.number() }),
});
export type Replay = z.infer<typeof replay>;

const review = z.object({
  agent: z.string(),
  environment: z.string(),
  source: policySource.describe("Exactly what would go live, with schemas from the catalogue pinned."),
  live_version: z.int().describe("0 when none is live."),
  live_source: z.string(),
  second_person: z.boolean(),
  changes: z.array(change),
  tests: z.object({ total: z.int(), failures: z.array(note) }),
  lint: z.array(note),
  drills: reviewedDrills,
  replay,
  unused: z.array(note).describe("Grants that are 30 days old and that no call of those days used."),
});
export type Review = z.infer<typeof review>;

/** A review as it streams in: the lines so far, merged. */
export type ReviewSoFar = Omit<Review, "replay" | "unused"> &
  Partial<Review> & { progress?: { done: number; total: number }; error?: string };

const judged = z.object({ outcome: z.enum(OUTCOMES), tier, reason: z.string(), rule: z.string().optional(), line });

const simulation = z.object({
  decision: judged.describe("As enforced. It has no `line` when a guardrail is responsible."),
  observing: z.boolean().describe("The policy only records its decisions for now."),
  findings: z.array(judged.extend({ kind: z.string(), subject: z.string() })),
});
export type Simulation = z.infer<typeof simulation>;

const takesPolicy = { access: "agents.read", maxBodyBytes: POLICY_BODY_BYTES } as const;

export const reviewsEndpoints = {
  "POST /api/v1/policies/check": {
    ...takesPolicy,
    summary: "Validate and lint a policy and run its tests",
    body: z.strictObject({ source: policySource }),
    response: z.object({ problems: z.array(note), failures: z.array(note), lint: z.array(note) }),
  },
  "POST /api/v1/policies/review": {
    ...takesPolicy,
    summary: "Say what publishing a policy would do",
    description:
      "With `Accept: application/x-ndjson` the answer comes in parts, a JSON object a line, with `progress` between them and `error` if it fails.",
    body: z.strictObject({ source: policySource, pin, environment: environmentName.default(DEFAULT_ENVIRONMENT) }),
    response: review,
  },
  "POST /api/v1/policies/simulate": {
    ...takesPolicy,
    summary: "Explain how a policy and the guardrails judge a call",
    description: "Nothing runs, and nothing is recorded.",
    body: recordedCall.extend({ source: policySource, task_type: z.string().optional() }),
    response: simulation,
  },
} satisfies Endpoints;
