import * as z from "zod";

const ceiling = z.int().positive().optional();

export const limits = z.union([
  z.literal("off").describe("No ceilings at all."),
  z.strictObject({
    concurrency: ceiling.describe("The most calls that may run at once."),
    calls_per_minute: ceiling.describe("The most calls in a minute."),
    calls_per_day: ceiling.describe("The most calls in a day."),
    calls_per_task: ceiling.describe("The most calls in one task."),
    tokens_per_task: ceiling.describe("The most model tokens in one task."),
  }),
]);
