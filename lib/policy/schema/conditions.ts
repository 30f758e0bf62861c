import * as z from "zod";
import { linearPattern } from "@/lib/policy/tools/linear-pattern";
import { argumentPath, parsedBy } from "./common";
import { hostPattern, pathPattern } from "./tables";

const scalar = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const bound = z.number().optional();

export const condition = z.strictObject({
  equals: scalar.optional().describe("The value is exactly this."),
  one_of: z.array(scalar).optional().describe("The value is one of these."),
  none_of: z.array(scalar).optional().describe("The value is none of these."),
  min: bound.describe("The number is at least this."),
  max: bound.describe("The number is at most this."),
  above: bound.describe("The number is greater than this."),
  below: bound.describe("The number is less than this."),
  prefix: z.string().optional().describe("The text starts with this."),
  glob: z.array(pathPattern).optional().describe("The normalised path matches one of these patterns."),
  host: z.array(hostPattern).optional().describe("The URL's host matches one of these patterns."),
  matches: parsedBy(linearPattern)
    .optional()
    .describe("A linear-time (RE2) search finds this; ^ and $ anchor the whole value."),
  equals_context: z.string().min(1).optional().describe("The value equals this key of the call's context."),
  present: z.boolean().optional().describe("The argument is given (true) or left out (false)."),
  if_absent: z.boolean().optional().describe("Whether the condition holds when the argument is left out."),
});

export const conditions = z.record(argumentPath, condition);

export type Condition = z.infer<typeof condition>;
export type Conditions = z.infer<typeof conditions>;
