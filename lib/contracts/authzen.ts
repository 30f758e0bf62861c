import * as z from "zod";
import type { Endpoints } from "./endpoint";

// The standard has receivers ignore fields that they don't know, so none of these is strict.
const properties = z.record(z.string(), z.unknown());
const entity = z.object({ type: z.string().max(500), id: z.string().max(4096), properties: properties.optional() });

export const accessRequest = z.object({
  subject: entity.describe("Its `id` is the agent."),
  action: z.object({ name: z.string().min(1).max(500) }).describe("Its `name` is the tool."),
  resource: entity.describe("Its `properties` are the arguments."),
  context: properties.optional().describe("The call's context. `request_id`, `attempt_id` and `reason` are taken out."),
});

export const accessAnswer = z.object({ decision: z.boolean(), context: properties.optional() });
export type AccessAnswer = z.infer<typeof accessAnswer>;

export const authzenEndpoints = {
  "POST /access/v1/evaluation": {
    summary: "OpenID AuthZEN: judge one call",
    access: "runtime",
    maxBodyBytes: 4_000_000,
    takesAnyDepth: true,
    body: accessRequest,
    response: accessAnswer,
  },
  "POST /access/v1/evaluations": {
    summary: "OpenID AuthZEN: judge several calls",
    access: "runtime",
    maxBodyBytes: 4_000_000,
    takesAnyDepth: true,
    body: accessRequest.partial().extend({
      evaluations: z.array(properties).max(1000).optional(),
      options: z
        .object({
          evaluations_semantic: z.enum(["execute_all", "deny_on_first_deny", "permit_on_first_permit"]).optional(),
        })
        .optional(),
    }),
    response: z.union([z.object({ evaluations: z.array(accessAnswer) }), accessAnswer]),
  },
  "GET /.well-known/authzen-configuration": {
    summary: "OpenID AuthZEN: discovery",
    access: "public",
    response: z.object({
      policy_decision_point: z.string(),
      access_evaluation_endpoint: z.string(),
      access_evaluations_endpoint: z.string(),
    }),
  },
} satisfies Endpoints;
