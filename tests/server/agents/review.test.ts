import { expect, test } from "vitest";
import { editValue } from "@/lib/policy/editing/edits";
import { writePolicy } from "@/lib/policy/editing/write";
import { maskedReader } from "@/lib/server/agents/review/masked-reads";
import { useApi } from "@/tests/support/api";
import { shopPolicy } from "@/tests/support/policies";
import { DAY, freshName, recordCalls } from "./support";

const api = useApi();
const review = (policy) => api.admin("POST /api/v1/policies/review", { body: { source: writePolicy(policy) } });
const changed = (policy, ...pairs) =>
  editValue(
    policy,
    pairs.map(([path, value]) => ({ op: "set", path: path.split("."), value })),
  );

test("a review says what widens, what narrows, which recorded calls flip and how many approvals to expect", async () => {
  const live = shopPolicy(freshName());
  await api.publish(live);
  const close = { tool: "close_account", args: { customer: "c" }, approval_id: "one" };
  await recordCalls(api, live.agent, [
    { tool: "get_order", args: { order: "too old" }, daysAgo: 8 },
    { tool: "get_order", args: { order: "A1" }, daysAgo: 2 },
    { tool: "get_order", args: { order: "A2" } },
    { ...close, outcome: "approval", tier: "high" },
    close,
    // The breaker denied this one, which is nothing that the change does.
    { tool: "refund", args: { amount: 5 }, outcome: "deny", tier: "deny", rule: "breaker" },
    { tool: "send_email", args: { to: "buyer@example.com", text: "Hi" }, outcome: "approval", tier: "medium" },
  ]);
  await recordCalls(api, live.agent, [{ tool: "get_order", args: { order: "elsewhere" } }], "staging");

  const next = changed(live, ["tools.get_order.tier", "medium"], ["tools.close_account.tier", "low"]);
  const { changes, replay } = await review(next);
  expect(changes.map(({ direction }) => direction).sort()).toEqual(["narrower", "wider"]);
  expect(replay).toMatchObject({
    calls: 5,
    unreplayable: 0,
    wider: 1,
    narrower: 2,
    flips: [
      { tool: "get_order", before: "low", after: "medium", count: 2 },
      { tool: "close_account", before: "high", after: "low", count: 1, examples: [{ args: '{"customer":"c"}' }] },
    ],
    approvals_per_day: { before: 1, after: 1.5 },
  });

  const readsAddress = changed(live, ["tools.send_email.require", { to: { matches: "@example\\.com$" } }]);
  expect((await review(readsAddress)).replay).toMatchObject({ unreplayable: 1, flips: [] });
});

const input = {
  type: "object",
  properties: { to: { type: "string" }, total: { type: "string" }, cc: { items: { format: "email" } } },
};
test.each([
  ["a condition's argument", { require: { to: { prefix: "a" } } }, { masked: ["args.to"] }, true],
  ["another argument", { require: { total: { prefix: "a" } } }, { masked: ["args.to"] }, false],
  ["only whether it is given", { require: { to: { present: true } } }, { masked: ["args.to"] }, false],
  ["a list's item", { rules: [{ when: { "items.sku": { equals: 1 } } }] }, { masked: ["args.items.3.sku"] }, true],
  ["what the schema restricts", { input }, { masked: ["args.cc.0"] }, true],
  ["what the schema leaves free", { input }, { masked: ["args.to"] }, false],
  ["a path", { kinds: { to: "read" } }, { masked: ["args.to"] }, true],
  ["the folder that paths start from", { kinds: { to: "read" } }, { masked: ["context.cwd"] }, true],
  [
    "the context that it compares with",
    { require: { to: { equals_context: "user" } } },
    { masked: ["context.user"] },
    true,
  ],
  ["arguments that were cut short", {}, { truncated: ["args"] }, true],
])("whether a policy reads a masked value: %s", (_name, tool, lost, expected) => {
  expect(maskedReader({ agent: "a", tools: { mail: tool } })({ tool: "mail", ...lost })).toBe(expected);
});

test("a change to a table flips calls of a tool that is itself unchanged", async () => {
  const live = { agent: freshName(), workspace: "/srv", tools: { read_file: { tier: "low" } }, read: { low: ["**"] } };
  await api.publish(live);
  await recordCalls(
    api,
    live.agent,
    ["hr/a", "docs/a"].map((path) => ({ tool: "read_file", args: { path } })),
  );
  const { replay } = await review(changed(live, ["read.high", ["hr/**"]]));
  expect(replay.flips).toMatchObject([{ before: "low", after: "high", count: 1 }]);
});

test("ending observe_until shows the calls that enforcing would stop", async () => {
  const enforced = shopPolicy(freshName());
  await api.publish({ ...enforced, observe_until: new Date(Date.now() + DAY).toISOString() });
  await recordCalls(api, enforced.agent, [{ tool: "drop_database", args: {} }]);
  expect((await review(enforced)).replay.flips).toMatchObject([{ before: "low", after: "deny" }]);
});

test("failing tests and lint come with their lines", async () => {
  const source = `agent: a\ntools:\n  pay: { tier: low, sensitive: true }\ntests:\n  - { tool: pay, expect: high }\n`;
  expect(await api.admin("POST /api/v1/policies/review", { body: { source } })).toMatchObject({
    tests: { total: 1, failures: [{ line: 5 }] },
    lint: [{ line: 3 }],
  });
});

test("only grants that are 30 days old and unused since are named", async () => {
  const old = shopPolicy(freshName(), { workspace: "/srv", read: { low: ["docs/**", "old/**"] } });
  old.tools.read_file = { tier: "low" };
  const document = JSON.stringify(old);
  const row = {
    agent: old.agent,
    version: 1,
    source: document,
    document,
    digest: "",
    toolCount: 6,
    author: "",
    message: "",
  };
  await api.services.db.agentVersion.create({ data: { ...row, createdAt: new Date(Date.now() - 31 * DAY) } });
  await api.publish(old);
  await recordCalls(api, old.agent, [
    { tool: "close_account", args: { customer: "c" }, daysAgo: 31 },
    { tool: "get_order", args: { order: "A1" }, daysAgo: 29 },
    { tool: "send_email", args: { to: "x", text: "y" } },
    ...[5, 100].map((amount) => ({ tool: "refund", args: { amount } })),
    { tool: "read_file", args: { path: "docs/a.md" } },
  ]);
  const { unused } = await review(changed(old, ["tools.brand_new", { tier: "low" }]));
  expect(unused.map(({ message }) => message.split(" has not")[0])).toEqual([
    "The tool close_account",
    "Rule large-refund of refund",
    '"old/**" under read',
  ]);
});

test("a review can come in parts, with progress", async () => {
  const policy = shopPolicy(freshName());
  await api.publish(policy);
  await recordCalls(api, policy.agent, Array(1500).fill({ tool: "get_order", args: { order: "A" } }));
  const request = {
    body: JSON.stringify({ source: writePolicy(policy) }),
    headers: { accept: "application/x-ndjson" },
  };
  const text = await (await api.admin.raw("POST /api/v1/policies/review", request)).text();
  expect(text.trim().split("\n").map(JSON.parse)).toMatchObject([
    { agent: policy.agent, changes: [] },
    { progress: { done: 0, total: 1500 } },
    { progress: { done: 1000, total: 1500 } },
    { replay: { calls: 1500 } },
    { unused: [] },
  ]);
});

test("the simulator names the responsible line, or the guardrail", async () => {
  const source = `agent: a\nworkspace: /srv\ntools:\n  read_file: { tier: low }\nread:\n  low: ["**"]\n  high:\n    - hr/**\n`;
  const simulate = (path) =>
    api.admin("POST /api/v1/policies/simulate", { body: { source, tool: "read_file", args: { path } } });
  expect(await simulate("hr/pay.csv")).toMatchObject({
    decision: { tier: "high", line: 8 },
    findings: [{ line: 4 }, { line: 8 }],
  });
  const { decision } = await simulate(".env");
  expect([decision.tier, decision.rule, decision.line]).toEqual(["deny", "guardrails.read.deny[0]", undefined]);
});
