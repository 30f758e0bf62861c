import { describe, expect, test } from "vitest";
import { compilePolicy, judge, runPolicyTests } from "@/lib/policy";
import { editValue } from "@/lib/policy/editing/edits";
import { lintPolicy } from "@/lib/policy/lint";
import { leastPrivilegePolicy, narrowestGrant, testFor } from "@/lib/policy/suggest";
import { WORKING_DAY } from "@/tests/policy/templates/working-day";

const { document } = compilePolicy(`
agent: a
workspace: /w
tools:
  Read: { tier: low }
  Grep: { tier: low }
  Bash: { tier: low }
  drop: { input: { type: object }, tier: deny }
  refund:
    input: { type: object, properties: { amount: { type: number }, tenant: { type: string }, note: { type: string } }, required: [amount, tenant] }
    require: { amount: { above: 0 } }
    rules: [{ when: { amount: { max: 50 }, tenant: { equals_context: tenant } }, tier: low }]
read: { low: [docs/**], deny: [private/**] }
commands: { low: [git log *], deny: [rm *] }
`);
const refund = (amount, tenant = "acme") => ({
  tool: "refund",
  args: { amount, tenant, note: "It broke" },
  context: { tenant: "acme" },
});
const read = (file_path) => ({ tool: "Read", args: { file_path } });
const bash = (command) => ({ tool: "Bash", args: { command } });
const issue = (repo) => ({ tool: "github/create_issue", args: { repo, title: "It broke" } });
const fetchOf = (url) => ({ tool: "WebFetch", args: { url } });

describe("narrowestGrant", () => {
  test.each([
    [read("src/a.ts"), [read("src/b.ts"), read("/x/src/a.ts")]],
    [read("/etc/hosts"), [read("/etc/passwd")]],
    [{ tool: "Grep", args: { pattern: "x", path: "src" } }, [read("lib/a.ts")]],
    [bash(`CI=1 git commit -m "it's a; b" > out.txt`), [bash("git commit -m other"), bash("git log > other.txt")]],
    [refund(70), [refund(71), refund(70, "globex"), { ...refund(70), context: { tenant: "globex" } }]],
    [issue("shop"), [issue("vault")]],
    [fetchOf("https://a.example:8443/x"), [fetchOf("https://a.example"), fetchOf("https://b.a.example:8443")]],
  ])("allows %j and not its neighbours", (call, neighbours) => {
    const grant = narrowestGrant(document, call);
    expect(grant).toMatchObject({ ok: true, tier: "low" });
    const policy = compilePolicy(editValue(document, grant.edits));
    expect(policy.decide(call).tier).toBe("low");
    expect(neighbours.map((other) => policy.decide(other).tier)).toEqual(neighbours.map(() => "deny"));
  });

  test.each([
    [read("private/a"), {}, /matches "private\/\*\*"/],
    [bash("ls docs && rm a"), {}, /matches "rm \*"/],
    [{ tool: "drop" }, {}, /Calling drop is denied/],
    [refund(-1), {}, /unless amount is above 0/],
    [refund(70, "globex"), {}, /no rule grants/],
    [read(".env"), {}, /No policy can allow this.*guardrails/],
    [bash("git push [REDACTED]"), { masked: ["command"] }, /masked/],
    [read("src/*"), {}, /No narrow grant/],
    [read("docs/a.md"), {}, /doesn't deny/],
    [{ tool: "two words" }, {}, /No rule can be written/],
  ])("says why %j gets no grant", (call, options, reason) => {
    expect(narrowestGrant(document, call, options)).toEqual({ ok: false, reason: expect.stringMatching(reason) });
  });

  test("grants at the tier that is asked for, past a mask that nothing judges", () => {
    expect(narrowestGrant(document, refund(70), { tier: "high", masked: ["note"] })).toMatchObject({
      ok: true,
      tier: "high",
    });
  });
});

test("testFor gives a test that the policy passes", () => {
  const tests = [testFor(refund(70), "deny"), testFor(read("docs/a.md"), "low")];
  const results = runPolicyTests(compilePolicy({ ...document, tests }));
  expect(results.map(({ name, passed }) => [name, passed])).toEqual([
    ["refund (acme) is denied", true],
    ["Read (docs/a.md) is allowed", true],
  ]);
});

test("a grant for one part of a call leaves the approval that its host needs", () => {
  const start = { ...document, hosts: { otherwise: "medium" } };
  expect(narrowestGrant(start, bash("curl https://a.example/"))).toMatchObject({
    edits: [{ path: ["commands", "low"] }],
    tier: "medium",
  });
  expect(narrowestGrant(start, bash("curl http://10.0.0.1/"))).toMatchObject({ ok: true, tier: "low" });
});

describe("leastPrivilegePolicy", () => {
  test("drafts from nothing a clean policy that passes the observed day and little else", () => {
    const drafted = leastPrivilegePolicy({ agent: "a", observe_until: "2020-01-01" }, WORKING_DAY);
    const policy = compilePolicy(drafted.document);
    const { context } = WORKING_DAY[0];
    expect(drafted.refused).toEqual([]);
    expect(drafted.document.observe_until).toBeUndefined();
    expect(lintPolicy(drafted.document)).toEqual([]);
    expect(WORKING_DAY.filter((call) => judge(policy, call, {}).tier === "deny")).toEqual([]);
    for (const call of [
      bash("git push --force"),
      bash("npx other"),
      bash("echo x > package.json"),
      fetchOf("https://b.example"),
    ])
      expect(policy.decide({ ...call, context }).tier).toBe("deny");
  });

  test("what went to an approver under otherwise still does, and what a wildcard let through is spelt out", () => {
    const start = { ...document, commands: { low: ["python *"], otherwise: "medium" } };
    const calls = [bash("terraform destroy"), bash("python report.py")];
    const drafted = leastPrivilegePolicy(start, calls).document;
    expect(drafted.commands).toEqual({ low: ["python report.py"], otherwise: "medium" });
    expect(calls.map((call) => compilePolicy(drafted).decide(call).tier)).toEqual(["medium", "low"]);
  });

  test("an unused tool that a budget or a second stage names stays listed, and is denied", () => {
    const input = { type: "object", properties: { amount: { type: "number" } } };
    const budgets = { spending: { tools: ["pay", "refund"], sum: "amount", window: "1d", above: { deny: 100 } } };
    const tools = {
      quote: { input, tier: "low" },
      pay: { input, tier: "low", after: { tool: "quote" } },
      refund: { input, rules: [{ tier: "low" }] },
    };
    const start = compilePolicy({ agent: "a", tools, budgets }).document;
    const policy = compilePolicy(leastPrivilegePolicy(start, [{ tool: "pay", args: { amount: 1 } }]).document);
    expect(policy.document.budgets).toEqual(budgets);
    expect(Object.keys(tools).map((tool) => policy.decide({ tool, args: {} }).tier)).toEqual(["deny", "low", "deny"]);
  });

  test("keeps restrictions, drops unused grants and reports what stays denied", () => {
    const calls = [
      refund(70),
      refund(90),
      read("private/a"),
      read("private/a"),
      read("src/a.ts"),
      { ...read("[REDACTED]"), masked: ["file_path"] },
    ];
    const drafted = leastPrivilegePolicy(document, calls);
    expect(Object.keys(drafted.document.tools)).toEqual(["Read", "drop", "refund"]);
    expect(drafted.document.read).toEqual({ low: ["src/a.ts"], deny: ["private/**"] });
    expect(drafted.document.commands).toEqual({ deny: ["rm *"] });
    expect(drafted.refused.map(({ count }) => count)).toEqual([2, 1]);
    const policy = compilePolicy(drafted.document);
    expect([refund(90), refund(91), refund(90, "globex")].map((call) => policy.decide(call).tier)).toEqual([
      "low",
      "deny",
      "deny",
    ]);
  });
});
