import * as z from "zod";
import { filterSettings } from "@/lib/filters/settings";
import { parseFolder } from "@/lib/policy/paths/place";
import { approvals } from "./approvals";
import { breaker } from "./breaker";
import { duration, name, parsedBy, toolName } from "./common";
import { budgets, limits } from "./limits";
import { credentials, overwrite, sandbox } from "./sandbox";
import { sqlTables } from "./sql-tables";
import { tables } from "./tables";
import { review, taskType } from "./tasks";
import { policyTest } from "./tests";
import { tool } from "./tools";

const DATE_HINT = "must be a date such as 2030-01-31, or a time such as 2030-01-31T09:00:00Z";

export const policyDocument = z.strictObject({
  agent: name.describe("The agent that this policy is for."),
  description: z.string().optional().describe("What the agent does, in a line."),
  instructions: z.string().optional().describe("The AGENTS.md text: guidance for the model, never enforcement."),
  skills: z.record(z.string().min(1).max(200), z.string()).optional().describe("SKILL.md texts, by name."),
  workspace: parsedBy(parseFolder)
    .optional()
    .describe("The folder where relative paths start. A call's context.workspace serves when this is absent."),
  tools: z.record(toolName, tool).optional().describe("The tools that may be called. An MCP tool is server/tool."),
  ...tables,
  tables: sqlTables.optional().describe("The SQL tables and functions that may be used, by name."),
  overwrite: overwrite.optional().describe("Files that a guarded write or a command may replace. None when absent."),
  sandbox: sandbox.optional().describe("What commands are given, and the limits of the guarded tools."),
  credentials: credentials.optional().describe("What the runtime adds to an http_request, by host."),
  filters: filterSettings.optional().describe("What is redacted or blocked on the way in and out."),
  approvals: approvals.optional().describe("How requests for approval are handled."),
  limits: limits.optional().describe("Ceilings that stop a runaway agent, or off."),
  budgets: budgets.optional().describe("Sums over a window that raise the tier, by name."),
  breaker: breaker.optional().describe("When the circuit breaker trips by itself, or off."),
  tasks: z.record(name, taskType).optional().describe("Named task types, each narrower than the policy."),
  review: review.optional().describe("A person reviews each of the agent's tasks once it ends."),
  offline_for: duration.optional().describe("How long a runtime may decide while cut off. 1h when absent."),
  observe_until: z
    .union([z.iso.date(DATE_HINT), z.iso.datetime({ offset: true, error: DATE_HINT })], DATE_HINT)
    .optional()
    .describe("Until this date, at most 14 days ahead, decisions are only recorded. Guardrails still act."),
  tests: z.array(policyTest).optional().describe("Calls with their expected tiers. A failing test blocks publishing."),
});

export type PolicyDocument = z.infer<typeof policyDocument>;
