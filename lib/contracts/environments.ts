import * as z from "zod";
import { guardrails } from "@/lib/policy/schema/guardrails";
import { environmentName, listOf, timestamp } from "./common";
import type { Endpoints } from "./endpoint";

const secondPerson = z.boolean().describe("A policy goes live only as a proposal that someone else publishes.");
const environment = z.object({ name: z.string(), second_person: secondPerson, agents: z.int() });
const environmentParams = z.object({ name: environmentName });

const guardrailsInForce = z.object({
  guardrails,
  revision: z.int().describe("0 while the shipped guardrails have never been changed."),
  updated_by: z.string().nullable(),
  updated_at: timestamp.nullable(),
});
export type GuardrailsInForce = z.infer<typeof guardrailsInForce>;

export const environmentsEndpoints = {
  "GET /api/v1/environments": { summary: "List environments", access: "person", response: listOf(environment) },
  "POST /api/v1/environments": {
    summary: "Add an environment",
    access: "settings.manage",
    body: z.strictObject({ name: environmentName, second_person: secondPerson.default(false) }),
  },
  "PATCH /api/v1/environments/{name}": {
    summary: "Change whether an environment needs a second person to publish",
    access: "settings.manage",
    params: environmentParams,
    body: z.strictObject({ second_person: secondPerson }),
  },
  "DELETE /api/v1/environments/{name}": {
    summary: "Remove an environment that nothing uses",
    access: "settings.manage",
    params: environmentParams,
  },
  "GET /api/v1/guardrails": {
    summary: "Read the guardrails, which tighten every agent in every environment",
    access: "agents.read",
    response: guardrailsInForce,
  },
  "PUT /api/v1/guardrails": {
    summary: "Replace the guardrails",
    description: "Refused with 409 unless `revision` is the one in force.",
    access: "settings.manage",
    body: z.strictObject({ guardrails, revision: z.int32().nonnegative() }),
    response: guardrailsInForce,
  },
} satisfies Endpoints;
