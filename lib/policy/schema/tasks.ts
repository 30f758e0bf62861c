import * as z from "zod";
import { tier, toolName } from "./common";
import { tables } from "./tables";

export const taskScope = z.strictObject({
  tools: z.array(toolName).optional().describe("Only these of the agent's tools may be called."),
  ...tables,
});

export const review = z.literal("required");

export const taskType = z.strictObject({
  description: z.string().optional().describe("What tasks of this type are for."),
  scope: taskScope.optional().describe("Narrows the policy. A table that is left out narrows nothing."),
  min_tier: tier.optional().describe("The least tier of every call in such a task."),
  review: review.optional().describe("A person reviews each such task once it ends."),
});

export type TaskScope = z.infer<typeof taskScope>;
