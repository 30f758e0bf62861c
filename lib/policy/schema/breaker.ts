import * as z from "zod";
import { duration } from "./common";

const threshold = (what: string) =>
  z.int().positive().optional().describe(`More ${what} in a minute trip the breaker, whatever is normal.`);

export const breakerSettings = z.strictObject({
  tolerance: z
    .number()
    .min(1.5)
    .max(100)
    .optional()
    .describe("How many times its normal peak an agent may reach. 2 when absent."),
  calls_per_minute: threshold("calls"),
  sensitive_per_minute: threshold("calls of sensitive tools"),
  denials_per_minute: threshold("denials"),
  rejections_per_minute: threshold("rejected approvals"),
  errors_per_minute: threshold("failed calls"),
  filter_hits_per_minute: threshold("filter hits"),
  tokens_per_minute: threshold("tokens"),
  escalate_after: duration.optional().describe("How long a level gets to work before the next. 30s when absent."),
  recover_after: duration.optional().describe("The quiet spell that ends level 1. 5m when absent."),
});
export type BreakerSettings = z.infer<typeof breakerSettings>;

export const breaker = z.union([z.literal("off").describe("Only a person can restrict this agent."), breakerSettings]);
