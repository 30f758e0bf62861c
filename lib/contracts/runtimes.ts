import * as z from "zod";
import { identifier } from "@/lib/ledger/event";
import type { Bundle } from "./bundle";
import { agentName, environmentName, listOf, signed, timestamp, typedText } from "./common";
import type { Endpoints } from "./endpoint";

const bundle = z.object({
  head: signed,
  policies: z.string().optional().describe("JSON text; left out when `have` is its digest."),
  controls: z.string().describe("JSON text: the breaker's state."),
}) satisfies z.ZodType<Bundle>;

const loadedVersions = z.record(agentName, z.int().positive()).describe("The version in force, by agent.");

export const runtimeSummary = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.string(),
  environment: z.string(),
  key_id: z.uuid(),
  key_name: z.string(),
  agents: z.array(z.string()),
  loaded: loadedVersions,
  live: loadedVersions,
  controls_current: z.boolean().describe("Whether it has applied the latest breaker state."),
  error: z.string().nullable(),
  status: z.enum(["connected", "signed_off", "silent"]),
  last_seen_at: timestamp,
});
export type RuntimeSummary = z.infer<typeof runtimeSummary>;

export const runtimesEndpoints = {
  "GET /api/v1/bundle": {
    summary: "Fetch the key's signed policies and breaker state",
    description:
      "With `If-None-Match` and `wait`, the answer comes as soon as something changes. A 304 renews the signed head in the `Gatehouse-Head` header.",
    access: "runtime",
    query: z.object({
      wait: z.coerce.number().min(0).max(55).default(0).describe("Seconds to wait for a change."),
      have: z.string().max(64).optional().describe("The `policies_digest` that the runtime holds."),
    }),
    response: bundle,
  },
  "PUT /api/v1/runtimes/{id}": {
    summary: "Report what a runtime has really loaded",
    description: "Send it after each change, at least once a minute, and when signing off.",
    access: "runtime",
    params: z.object({ id: identifier }),
    body: z.object({
      name: typedText(200),
      kind: typedText(40).describe("Such as `sdk`, `mcp` or `hook`."),
      loaded: loadedVersions,
      controls_digest: typedText(64).optional(),
      error: typedText(1000).optional().describe("Why the latest bundle could not be loaded."),
      signing_off: z.boolean().default(false),
    }),
  },
  "GET /api/v1/runtimes": {
    summary: "List the runtimes seen in the last 7 days, most recent first",
    access: "monitoring.read",
    query: z.object({ agent: agentName.optional(), environment: environmentName.optional() }),
    response: listOf(runtimeSummary),
  },
  "GET /api/v1/runtime/gatehouse-runtime.tgz": {
    summary: "Download the runtime package: the SDK and the CLI",
    access: "public",
    rawResponse: "application/gzip",
  },
} satisfies Endpoints;
