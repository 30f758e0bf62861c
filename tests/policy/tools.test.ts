import { describe, expect, test } from "vitest";
import * as z from "zod";
import { BUILT_IN_TOOLS, compilePolicy, compileVerified } from "@/lib/policy";
import { number, takes, text, withTool } from "./support";

describe("arguments", () => {
  const decide = withTool({ input: { ...takes({ a: {} }, []), additionalProperties: true }, tier: "low" });

  test("one that input doesn't name is refused, whatever the schema says", () => {
    expect([decide({ a: 1 }), decide({ b: 1 }), decide(JSON.parse('{"__proto__":1}'))]).toEqual([
      "low",
      "deny",
      "deny",
    ]);
  });

  test("extra_args: allow accepts and reports it", () => {
    const { policy } = withTool({
      input: { ...takes({}), additionalProperties: false },
      extra_args: "allow",
      tier: "low",
    });
    const { decision, findings } = policy.inspect({ tool: "t", args: { b: 1 } });
    expect(decision).toMatchObject({ tier: "low", reason: expect.stringContaining('"b"') });
    expect(findings).toContainEqual(expect.objectContaining({ kind: "extra_argument", subject: "b" }));
  });

  test("what is not JSON, or is past a limit, is denied", () => {
    const cycle: Record<string, unknown> = {};
    cycle.a = cycle;
    const values = [cycle, Number.NaN, 1n, new Date(), () => 1, "x".repeat(4_000_001), new Array(100_001).fill(0)];
    for (const a of values) expect(decide({ a })).toBe("deny");
    for (const args of [null, [], "a", 1]) expect(decide(args)).toBe("deny");
  });

  test("an error while deciding is a denial", () => {
    const hostile = Object.defineProperty({}, "a", { enumerable: true, get: () => JSON.parse("{") });
    expect(decide(hostile)).toBe("deny");
    for (const call of [undefined, null, {}, { tool: "constructor" }, { tool: "T" }]) {
      expect(decide.policy.decide(call).outcome).toBe("deny");
    }
    const broken = compileVerified({ agent: "a", tools: { t: { input: { $ref: "#/nowhere" }, tier: "low" } } });
    expect(broken.decide({ tool: "t" }).tier).toBe("deny");
  });

  test("schemas hold in both dialects, with look-aheads, and when marked $async", () => {
    for (const target of ["draft-7", "draft-2020-12"] as const) {
      const input = z.toJSONSchema(z.object({ to: z.email(), pair: z.tuple([z.string()]) }), { target });
      const decide = withTool({ input: { ...input, $async: true }, tier: "low" });
      const calls = [
        ["a@b.example", "x"],
        [".a@b.example", "x"],
        ["a@b.example", 1],
      ];
      expect(calls.map(([to, item]) => decide({ to, pair: [item] }))).toEqual(["low", "deny", "deny"]);
    }
  });

  test("patterns and uniqueness don't backtrack or compare every pair", () => {
    const input = takes({ a: { ...text, pattern: "^(a+)+$" }, b: { type: "array", uniqueItems: true } }, []);
    const decide = withTool({ input, tier: "low" });
    expect(decide({ a: `${"a".repeat(10_000)}!` })).toBe("deny");
    expect(decide({ b: Array.from({ length: 40_000 }, (_, x) => ({ x })) })).toBe("low");
    expect(
      decide({
        b: [
          { x: 1, y: 2 },
          { y: 2, x: 1 },
        ],
      }),
    ).toBe("deny");
  });
});

describe("conditions", () => {
  test.each([
    [{ equals: "a" }, "a", "b", 1],
    [{ one_of: [1, 2] }, 2, 3, "2"],
    [{ none_of: ["a"] }, "b", "a", null],
    [{ min: 1, max: 1 }, 1, 2, "1"],
    [{ above: 1 }, 2, 1, true],
    [{ below: 1 }, 0, 1, {}],
    [{ prefix: "ab" }, "abc", "cab", 1],
    [{ matches: "^a.$" }, "ab", "x\nab", 1],
    [{ glob: ["docs/**"] }, "./x/../docs/a", "docs/../a", "a\0"],
    [{ host: ["*.docs.example"] }, "https://A.docs.example./", "https://docs.example", "nonsense"],
    [{ equals_context: "tenant" }, "acme", "other", 7],
  ])("%j holds, fails, or denies what it can't evaluate", (condition, holds, fails, unevaluable) => {
    const rules = [{ tier: "low" }, { when: { a: condition }, tier: "high" }];
    const decide = withTool({ input: takes({ a: {} }), rules });
    expect([holds, fails, unevaluable].map((a) => decide({ a }, { tenant: "acme" }))).toEqual(["high", "low", "deny"]);
  });

  test("missing context denies even when the rule fails for another reason", () => {
    const rules = [{ tier: "low" }, { when: { a: { equals: 1 }, b: { equals_context: "user" } }, tier: "low" }];
    expect(withTool({ input: takes({ a: number, b: text }), rules })({ a: 2, b: "x" })).toBe("deny");
  });

  test("require holds whichever rule matches", () => {
    const decide = withTool({ input: takes({ a: number }), require: { a: { above: 0 } }, tier: "high" });
    expect([decide({ a: 1 }), decide({ a: 0 })]).toEqual(["high", "deny"]);
    expect(decide.policy.decide({ tool: "t", args: { a: 0 } })).toMatchObject({
      reason: "Calling t is denied unless a is above 0.",
      rule: "tools.t.require.a",
    });
  });

  test("a list is judged item by item, and an empty one is absent", () => {
    const rule = (sku, max, tier) => ({
      when: { "items.sku": { equals: sku, if_absent: false }, "items.qty": { max, if_absent: false } },
      tier,
    });
    const input = takes({ items: { type: "array", items: takes({ sku: text, qty: number }) } });
    const decide = withTool({ input, rules: [rule("a", 10, "low"), rule("b", 1, "medium")] });
    const order = (...items) => decide({ items: items.map(([sku, qty]) => ({ sku, qty })) });
    expect([order(["a", 9]), order(["a", 9], ["b", 1]), order(["a", 1], ["b", 9]), order()]).toEqual([
      "low",
      "medium",
      "deny",
      "deny",
    ]);
  });

  test("leaving an argument out dodges nothing", () => {
    const rules = [
      { tier: "low" },
      { when: { limit: { above: 100, if_absent: true } }, tier: "medium" },
      { when: { force: { present: true } }, tier: "high" },
    ];
    const decide = withTool({ input: takes({ limit: number, force: {} }, []), rules });
    expect([decide({ limit: 1 }), decide({}), decide({ limit: 1, force: false })]).toEqual(["low", "medium", "high"]);
  });

  test("a glob in a stricter rule is not dodged by letter case", () => {
    for (const tier of ["high", "deny"]) {
      const decide = withTool({
        input: takes({ a: text }),
        rules: [{ tier: "low" }, { when: { a: { glob: ["src/**"] } }, tier }],
      });
      expect(decide({ a: "SRC/a" })).toBe("deny");
    }
  });
});

describe("built-in tools", () => {
  const policy = compilePolicy({
    agent: "coder",
    workspace: "/ws",
    tools: Object.fromEntries(Object.keys(BUILT_IN_TOOLS).map((name) => [name, { tier: "low" }])),
    read: { low: ["**"], deny: ["**/.env"] },
    write: { low: ["src/**"] },
    commands: { low: ["cat *"] },
    hosts: { low: ["docs.example"] },
  });

  test.each([
    ["Bash", { command: "cat a", description: "Show a", timeout: 5 }, "low"],
    ["Bash", { command: "cat a", dangerouslyDisableSandbox: true }, "deny"],
    ["Bash", {}, "deny"],
    ["Read", { file_path: "/ws/.env" }, "deny"],
    ["Read", { file_path: 5 }, "deny"],
    ["Read", { file_path: [] }, "deny"],
    ["Edit", { file_path: "src/a", old_string: "a", new_string: "b" }, "low"],
    ["Grep", { pattern: "x", "-n": true }, "low"],
    ["Grep", { pattern: "x", path: "/etc" }, "deny"],
    ["Glob", { pattern: "src/**/*.ts" }, "low"],
    ["Glob", { pattern: "{src,/etc}/*" }, "deny"],
    ["Glob", { pattern: "*/../../*" }, "deny"],
    ["TodoWrite", { todos: [] }, "low"],
    ["apply_patch", { command: "*** Begin Patch\n*** Update File: src/a\n*** End Patch" }, "low"],
    ["apply_patch", { command: "*** Begin Patch\n*** Update File: src/a\n*** Move to: b\n*** End Patch" }, "deny"],
    ["shell", { command: ["cat", "hosts"], workdir: "/etc" }, "deny"],
    ["read_file", { path: "a", file_path: ".env" }, "deny"],
    ["read_many_files", { include: ["docs/*.md", "**/.env"] }, "deny"],
    ["web_fetch", { prompt: "Compare https://docs.example/a and https://other.example" }, "deny"],
    ["Shell", { command: "cat a", cwd: "", timeout: 30_000 }, "low"],
  ])("%s %j is %s", (tool, args, tier) => expect(policy.decide({ tool, args }).tier).toBe(tier));

  test("a policy's own input and kinds take precedence", () => {
    const tools = { read_file: { input: takes({ path: text }), kinds: { path: "write" }, tier: "low" } };
    const own = compilePolicy({ agent: "a", workspace: "/ws", tools, write: { high: ["**"] } });
    expect(own.decide({ tool: "read_file", args: { path: "a" } }).tier).toBe("high");
    expect(own.decide({ tool: "read_file", args: { path: "a", offset: 1 } }).tier).toBe("deny");
  });
});

test("a result is checked against output", () => {
  const { policy } = withTool({ tier: "low", output: takes({ id: number }) });
  expect([policy.outputFault("t", { id: 1 }), policy.outputFault("t", { id: "1" })]).toEqual([
    undefined,
    '"id" must be number',
  ]);
});
