import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compilePolicy, formatPath } from "@/lib/policy";
import { lintPolicy } from "@/lib/policy/lint";

const input = {
  type: "object",
  properties: { amount: { type: "number" }, tenant: { type: "string" }, env: { enum: ["dev", "prod"] } },
  required: ["amount", "tenant", "env"],
};
const pay = (tool) => ({ tools: { "bank/pay_out": { input, ...tool } } });
const rules = (...pairs) => pay({ rules: pairs.map(([when, tier]) => ({ when, tier })) });
const free = { ...pay({ tier: "low" }), commands: { low: ["git push *"] } };
const RULE = "tools.bank/pay_out.rules";

const lint = (policy) =>
  lintPolicy(compilePolicy({ agent: "a", ...policy }).document).map(({ code, path }) => `${code} ${formatPath(path)}`);

test.each([
  [`never-matches ${RULE}[0]`, rules([{ amount: { above: 9, max: 9 } }, "low"])],
  [`never-matches ${RULE}[0]`, rules([{ env: { equals: "production" } }, "deny"])],
  [`never-matches ${RULE}[0]`, rules([{ amount: { max: 50 } }, "low"], [{ amount: { max: 500 } }, "medium"])],
  [
    `never-matches ${RULE}[0]`,
    pay({ require: { amount: { max: 5 } }, rules: [{ when: { amount: { min: 6 } }, tier: "low" }] }),
  ],
  ["never-matches read.low[0]", { read: { low: ["src/a/*.ts"], deny: ["src/**"] } }],
  ["never-matches write.low[0]", { read: { deny: ["**/*.key"] }, write: { low: ["a.key"] } }],
  ["never-matches commands.low[0]", { commands: { low: ["git log *"], medium: ["git *"] } }],
  ["never-matches hosts.low[0]", { hosts: { low: ["a.example.com"], deny: ["*.example.com"] } }],
  [
    `grants-past ${RULE}[1]`,
    rules([{ amount: { max: 50 }, tenant: { equals_context: "tenant" } }, "low"], [{ amount: { above: 50 } }, "high"]),
  ],
  [`grants-past ${RULE}[1]`, rules([{ env: { equals: "dev" } }, "low"], [{}, "low"])],
  ...["*", "bash *", "/usr/bin/python3 *", "node -e *", "npx *", "uv run *"].map((pattern) => [
    "whole-interpreter commands.low[0]",
    { commands: { low: [pattern] } },
  ]),
  [
    "missing-table tools.files/read_text_file",
    { tools: { "files/read_text_file": { tier: "low" }, read_file: { tier: "low" } } },
  ],
  ["missing-table tools.files/move_file", { tools: { "files/move_file": { tier: "high" } }, read: { low: ["**"] } }],
  ["sensitive-at-low tools.bank/pay_out.tier", pay({ sensitive: true, tier: "low" })],
  ["disagrees instructions", { ...free, instructions: "Look it up with bank/get_balance." }],
  ["disagrees instructions", { ...free, instructions: "Never call pay_out." }],
  ["disagrees instructions", { ...free, instructions: "## Forbidden\n- `git push`" }],
  ["disagrees instructions", { ...free, instructions: "Get a manager's approval before `bank/pay_out`." }],
  ["disagrees skills.a", { ...free, skills: { a: "---\nallowed-tools: Bash(ls *)\n---" } }],
])("finds %s (%#)", (expected, policy) => expect(lint(policy)).toEqual([expected]));

test.each([
  rules([{}, "low"], [{ env: { equals: "prod" } }, "high"], [{ amount: { above: 500 } }, "medium"]),
  pay({ sensitive: true, rules: [{ when: { amount: { max: 50 } }, tier: "low" }] }),
  { commands: { low: ["bash -c *", "python -m pytest *", "node --version", "npm run *"], medium: ["ruby *"] } },
  { tools: { read_file: { tier: "deny" }, write_file: { tier: "low" } }, write: { otherwise: "medium" } },
  { tools: { "files/write_file": { sensitive: true, tier: "low" } }, write: { medium: ["**"] } },
  { read: { low: ["**"], deny: ["**/.env"] }, hosts: { low: ["localhost"], medium: ["*"] } },
  { ...free, instructions: "Read the task, then edit src/app. Never use `Bash`. Never call pay_out twice." },
])("is quiet about a sound policy (%#)", (policy) => expect(lint(policy)).toEqual([]));

test("is quiet about the manual's examples", () => {
  const examples = [...readFileSync("docs/policy.md", "utf8").matchAll(/```yaml\n(agent:[\s\S]*?)```/g)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, source] of examples) expect(lintPolicy(compilePolicy(source).document)).toEqual([]);
});
