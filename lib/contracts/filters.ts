import * as z from "zod";
import { agentName, environmentName, listOf, timestamp, typedText } from "./common";
import type { Endpoints } from "./endpoint";

const direction = z.enum(["in", "out"]);
const agentParams = z.object({ environment: environmentName, agent: agentName });

export const hitDetail = z.object({
  direction,
  filter: z.string(),
  action: z.enum(["redact", "block", "flag"]),
  mode: z.enum(["observe", "enforce"]),
  path: z.string(),
  context: z.string().describe("The masked words around the find, with its shape between ‹ and ›."),
});

const hit = hitDetail.extend({
  id: z.string(),
  request_id: z.string().nullable(),
  tool: z.string().nullable(),
  occurred_at: timestamp,
  false_alarm: z.boolean(),
});
export type FilterHit = z.infer<typeof hit>;

const filterSummary = z.object({
  direction,
  filter: z.string(),
  action: hitDetail.shape.action,
  mode: z.enum(["observe", "enforce", "off"]).describe("In the live policy."),
  hits: z.int(),
  false_alarms: z.int(),
});
export type FilterSummary = z.infer<typeof filterSummary>;

export const filtersEndpoints = {
  "GET /api/v1/filters": {
    summary: "List the live agents by their filter hits of the last 7 days",
    access: "audit.read",
    response: listOf(z.object({ environment: z.string(), agent: z.string(), hits: z.int() })),
  },
  "GET /api/v1/filters/{environment}/{agent}": {
    summary: "Review an agent's filters",
    description: "It covers the last 7 days, or as far back as the latest 5,000 hits reach, and lists the latest 200.",
    access: "audit.read",
    params: agentParams,
    query: z.object({ direction: direction.optional(), filter: typedText(100).optional() }),
    response: z.object({ since: timestamp, calls: z.int(), filters: z.array(filterSummary), hits: z.array(hit) }),
  },
  "PUT /api/v1/filters/hits/{id}": {
    summary: "Mark a hit as a false alarm, or take that back",
    access: "agents.write",
    params: z.object({ id: z.string().regex(/^[\w.-]{1,100}:\d{1,15}$/, "must be the id of a filter event") }),
    body: z.strictObject({ false_alarm: z.boolean() }),
  },
} satisfies Endpoints;
