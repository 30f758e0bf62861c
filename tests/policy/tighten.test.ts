import { describe, expect, test } from "vitest";
import { barringFolders, compilePolicy, decisionAt, judge, tighten } from "@/lib/policy";

const now = Date.parse("2030-01-01");
const low = { tier: "low" };
const document = {
  agent: "probe",
  workspace: "/ws",
  tools: {
    read_file: low,
    write_file: low,
    Bash: low,
    ping: low,
    pay: { ...low, sensitive: true },
    ask: { tier: "high" },
  },
  read: { low: ["**"] },
  write: { low: ["**"] },
  commands: { low: ["*"] },
  tasks: {
    review: { scope: { tools: ["read_file"], read: { low: ["docs/**", "/etc/**"] } } },
    careful: { min_tier: "medium" },
  },
};
const policy = compilePolicy(document);
const read = (path) => ({ tool: "read_file", args: { path } });
const write = (path) => ({ tool: "write_file", args: { path } });
const bash = (command) => ({ tool: "Bash", args: { command } });
const [ping, pay, ask] = ["ping", "pay", "ask"].map((tool) => ({ tool }));

test.each([
  [read("api/.env"), {}, "deny"],
  [read(".env.example"), {}, "low"],
  [read(".gatehouse/key"), {}, "deny"],
  [read(".mcp.json"), {}, "low"],
  [write(".mcp.json"), {}, "deny"],
  [write(".claude/settings.local.json"), {}, "deny"],
  [bash("echo x > .git/hooks/pre-commit"), {}, "deny"],
  [bash("mv .claude old"), {}, "deny"],
  [bash("cp -r a/hooks .git"), {}, "deny"],
  [bash("rm -rf dist"), {}, "low"],
  [read(".env"), { guardrails: {} }, "low"],
  [write("state [0-9]/key"), { guardrails: barringFolders({}, ["/ws/state [0-9]"]) }, "deny"],
  [read("/etc/a"), { guardrails: { read: { low: ["/**"], medium: ["/etc/**"] } } }, "deny"],
  [ping, { guardrails: { tools: { high: ["p*"] } } }, "high"],
  [bash("git push"), { guardrails: { commands: { medium: ["git push *"] } } }, "medium"],
  [read("docs/a"), { taskType: "review" }, "low"],
  [read("src/a"), { taskType: "review" }, "deny"],
  [read("/etc/a"), { taskType: "review" }, "deny"],
  [ping, { taskType: "review" }, "deny"],
  [ping, { taskType: "careful" }, "medium"],
  [ping, { taskType: "constructor" }, "deny"],
  [write("a"), { scope: { write: { low: ["out/**"] } } }, "deny"],
  [read("a"), { scope: { write: { low: ["out/**"] } } }, "low"],
  [ping, { scope: { tools: [] } }, "deny"],
  [ping, { minTier: "high" }, "high"],
  [ask, { minTier: "low" }, "high"],
  [ping, { minTier: "hihg" }, "deny"],
  [ping, { flagged: true }, "low"],
  [pay, { flagged: true }, "medium"],
  [pay, { breakerLevel: 1 }, "low"],
  [ping, { breakerLevel: 2 }, "low"],
  [pay, { breakerLevel: 2 }, "deny"],
  [ask, { breakerLevel: 2 }, "deny"],
  [ping, { breakerLevel: 3 }, "deny"],
  [ping, { exceeded: decisionAt("high", "Over budget.") }, "high"],
])("%j with %j is %s", (call, facts: object, tier) => {
  expect(judge(policy, call, facts).tier).toBe(tier);
  expect(tighten(policy, call, policy.decide(call), facts).tier).toBe(tier);
});

test("offline, no guardrails apply", () => expect(policy.decide(read(".env")).tier).toBe("low"));

describe("while observing", () => {
  const observing = compilePolicy(
    { agent: "probe", workspace: "/ws", tools: { ask: { tier: "high" } }, observe_until: "2030-01-02" },
    { now },
  );

  test("the would-be decision is only recorded, until the date", () => {
    expect(judge(observing, ask, { now })).toMatchObject({ outcome: "allow", observed: { tier: "high" } });
    expect(judge(observing, read("a"), { now })).toMatchObject({ outcome: "allow", observed: { tier: "deny" } });
    expect(judge(observing, ask, { now: Date.parse("2030-01-02") })).toEqual(observing.decide(ask));
  });

  test.each([
    [read(".env"), {}, "deny"],
    [{ tool: "read_file", args: { path: ".env", surprise: 1 } }, {}, "deny"],
    [{ tool: "fs/save", args: { files: [{ name: ".mcp.json" }] } }, {}, "deny"],
    [read({ file: ".env" }), {}, "deny"],
    [bash("cat '.env"), {}, "deny"],
    [bash("cat $F"), {}, "medium"],
    [ping, { breakerLevel: 2 }, "deny"],
    [ask, { breakerLevel: 3 }, "deny"],
  ])("%j with %j is still %s", (call, facts, tier) =>
    expect(judge(observing, call, { now, ...facts }).tier).toBe(tier),
  );
});

test.each(["read", "write"])("moving a file is sensitive when the %s table can ask for approval", (table) => {
  const tools = { "files/move_file": low };
  expect(compilePolicy({ ...document, tools, tasks: {} }).isSensitive("files/move_file")).toBe(false);
  const asking = compilePolicy({ ...document, tools, tasks: {}, [table]: { low: ["**"], medium: ["hr/**"] } });
  expect(asking.decide({ tool: "files/move_file", args: { source: "hr/pay.csv", destination: "a" } }).tier).toBe(
    "medium",
  );
  expect(asking.isSensitive("files/move_file")).toBe(true);
});
