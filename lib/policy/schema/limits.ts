import * as z from "zod";
import { argumentPath, duration, name, size, toolName } from "./common";

const ceiling = z.int().positive().optional();
const amount = z.number().nonnegative().optional();

const per = z
  .enum(["agent", "user", "tenant", "runtime"])
  .optional()
  .describe("Who gets a count of their own. The whole agent shares one when absent.");

export const limits = z.union([
  z.literal("off").describe("No ceilings at all."),
  z.strictObject({
    per,
    concurrency: ceiling.describe("The most calls that may run at once."),
    calls_per_minute: ceiling.describe("The most calls in a minute."),
    calls_per_day: ceiling.describe("The most calls in a day."),
    calls_per_task: ceiling.describe("The most calls in one task."),
    time_per_task: duration.optional().describe("How long after its start a task may make calls."),
    tokens_per_task: ceiling.describe("The most model tokens in one task."),
    cost_per_task: z.number().positive().optional().describe("The most that one task may cost."),
    network_bytes_per_task: size.optional().describe("The most that one task may send and receive."),
  }),
]);

export const budgets = z.record(
  name,
  z.strictObject({
    tools: z.array(toolName).min(1).describe("The tools whose calls count."),
    sum: argumentPath.optional().describe("The argument to add up. Calls are counted when absent."),
    window: duration.describe("How far back the sum reaches."),
    per,
    above: z
      .strictObject({
        medium: amount.describe("Above this sum, a call needs approval."),
        high: amount.describe("Above this sum, a call needs a written reason."),
        deny: amount.describe("Above this sum, a call is denied."),
      })
      .describe("A call that takes the sum above an amount gets at least that tier."),
  }),
);
