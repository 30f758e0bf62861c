import * as z from "zod";
import type { Endpoints } from "./endpoint";

export const overview = z.object({
  agents: z.int(),
  runtimes_connected: z.int(),
  pending: z.object({ medium: z.int(), high: z.int() }),
  last_24h: z.object({ allowed: z.int(), asked: z.int(), denied: z.int() }),
  samples_running: z.boolean(),
});
export type Overview = z.infer<typeof overview>;

export const overviewEndpoints = {
  "GET /api/v1/overview": { summary: "The counts on the first page", access: "overview.read", response: overview },
  "POST /api/v1/samples": {
    summary: "Run the sample agents in the `demo` environment",
    access: "keys.manage",
    response: z.object({ requests: z.array(z.object({ agent: z.string(), request_id: z.string() })) }),
    status: 202,
  },
  "POST /api/v1/samples/rogue": {
    summary: "Make a sample agent misbehave, until the breaker has stopped it",
    access: "keys.manage",
    response: z.object({ agent: z.string(), request_id: z.string() }),
    status: 202,
  },
} satisfies Endpoints;
