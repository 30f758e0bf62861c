import * as z from "zod";
import { tables } from "./tables";

const toolPatterns = z.array(z.string().min(1)).optional();

export const guardrails = z.strictObject({
  ...tables,
  tools: z
    .strictObject({
      medium: toolPatterns.describe("These tools need at least one tap."),
      high: toolPatterns.describe("These tools need a written justification."),
      deny: toolPatterns.describe("These tools never run."),
    })
    .optional()
    .describe("Tools by name, in which * stands for any text."),
});

export type Guardrails = z.infer<typeof guardrails>;
