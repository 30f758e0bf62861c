import * as z from "zod";
import { tier } from "./common";

export const policyTest = z.strictObject({
  name: z.string().min(1).optional().describe("What this test shows."),
  tool: z.string().min(1).describe("The tool that is called."),
  args: z.record(z.string(), z.unknown()).optional().describe("The call's arguments."),
  context: z.record(z.string(), z.unknown()).optional().describe("The call's context, such as tenant or cwd."),
  task: z.string().optional().describe("The task type that the call is made in."),
  expect: z.union([tier, z.array(tier).min(1)]).describe("The tier that the call must get, or a list of those it may."),
});

export type PolicyTest = z.infer<typeof policyTest>;
