import { expect, test } from "vitest";
import { compilePolicy } from "@/lib/policy";
import { editValue } from "@/lib/policy/editing/edits";
import { signsOfRubberStamping } from "@/lib/server/approvals/fatigue";
import { lowerTier } from "@/lib/server/approvals/lower-tier";

const answers = (count, gapMs, more = () => ({})) =>
  Array.from({ length: count }, (_, index) => ({
    by: "approver@example.com",
    decision: "approve",
    at: new Date(index * gapMs).toISOString(),
    ms: 60_000,
    ...more(index),
  }));

test.each([
  [answers(60, 30_000, (index) => (index === 40 ? { decision: "reject" } : {})), []],
  [answers(60, 30_000), ["The last 60 answers were all approvals, with no edit."]],
  [answers(12, 1000), ["11 of 12 approvals came within 3 s of the request or of the approval before."]],
  [answers(5, 30_000, () => ({ justification: "Checked with finance" })), ["One justification was used 5 times."]],
])("signs of rubber-stamping %#", (given, signs) => {
  expect(signsOfRubberStamping(given)).toEqual(signs);
});

test("a table's pattern can be lowered, but not its catch-all or a guardrail", () => {
  const commands = { medium: ["git push *", "make *"], otherwise: "high" };
  const document = { agent: "coder", workspace: "/srv", tools: { Bash: { tier: "low" } }, commands };
  const lower = (rule, tier) => lowerTier(document, { tool: "Bash", rule, tier });
  const policy = compilePolicy(editValue(document, lower("commands.medium[1]", "medium").edits));
  const tierOf = (command) => policy.decide({ tool: "Bash", args: { command } }).tier;
  expect([tierOf("make all"), tierOf("git push")]).toEqual(["low", "medium"]);
  expect(lower("commands.otherwise", "high")).toBeUndefined();
  expect(lower("guardrails.commands.high[0]", "high")).toBeUndefined();
});
