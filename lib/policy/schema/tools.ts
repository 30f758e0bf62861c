import * as z from "zod";
import { argumentPath, duration, name, size, tier, toolName } from "./common";
import { conditions } from "./conditions";

export const KINDS = ["read", "write", "command", "url", "sql"] as const;
export type Kind = (typeof KINDS)[number];

const jsonSchema = z.record(z.string(), z.unknown());

export const rule = z.strictObject({
  id: name.optional().describe("A name for this rule, shown in decisions."),
  when: conditions.optional().describe("Conditions by argument path. The rule matches when all hold."),
  tier: tier.describe("The tier of a call that matches."),
});

export const tool = z.strictObject({
  description: z.string().optional().describe("What the tool does."),
  input: jsonSchema.optional().describe("JSON Schema of the arguments. Built-in tools need none."),
  kinds: z
    .record(argumentPath, z.enum(KINDS))
    .optional()
    .describe("What an argument names, so that it is looked up in that table."),
  require: conditions.optional().describe("Conditions by argument path that every call must meet."),
  tier: tier.optional().describe("Short for one rule with no condition."),
  rules: z.array(rule).optional().describe("The strictest rule that matches gives the tier; with none, deny."),
  after: z
    .strictObject({
      tool: toolName.describe("The tool that prepares it."),
      same: z.array(z.string().min(1).max(200)).optional().describe("Arguments that must be equal in both calls."),
    })
    .optional()
    .describe("It runs only after that tool has succeeded in the same task."),
  extra_args: z.enum(["allow", "deny"]).optional().describe("Whether to accept arguments that input doesn't name."),
  sensitive: z.boolean().optional().describe("The breaker takes this tool away first."),
  group: z.string().min(1).max(100).optional().describe("A heading to list the tool under."),
  returns: z.array(argumentPath).optional().describe("Only these fields of the result reach the model."),
  output: jsonSchema.optional().describe("JSON Schema that the result must fit."),
  timeout: duration.optional().describe("The longest that a call may run. 30s when absent."),
  max_output: size.optional().describe("The largest result. 1MB when absent."),
});

export type RuleDocument = z.infer<typeof rule>;
export type ToolDocument = z.infer<typeof tool>;
