import { expect, test, vi } from "vitest";
import { stringify } from "yaml";
import * as z from "zod";
import { compilePolicy, durationMs, locate, PolicyError, policyDocument, readDocument, readPolicy } from "@/lib/policy";

const SOURCE = `agent: support
tools:
  crm/v1.refund:
    input: { type: object, properties: { amount: { type: number }, note: { type: string } }, required: [amount] }
    rules:
      - { when: { amount: { max: 50 } }, tier: low }
      - { id: large, when: { amount: { above: 50 } }, tier: high }
read:
  deny:
    - "**/.env"
`;

const problemsOf = (source) => {
  const result = readPolicy(source, { now: Date.parse("2030-01-01") });
  return result.ok === false ? result.problems : [];
};

test("a file gives one document however it was saved", () => {
  const { document } = compilePolicy(SOURCE);
  const json = JSON.stringify(document, null, "\t");
  const saved = [
    `\uFEFF${SOURCE}`,
    SOURCE.replaceAll("\n", "\r\n"),
    `---\n${SOURCE}---\n`,
    json,
    `\uFEFF${json}`,
    stringify(document),
  ];
  for (const source of saved) expect(compilePolicy(source).document).toEqual(document);
});

test.each([
  ["tools:", "tols:", 2, 'Did you mean "tools"?'],
  ["tier: high", "tier: hihg", 7, 'Did you mean "high"?'],
  ["tier: low", "tier: allow", 6, 'Did you mean "low"?'],
  ["max: 50", "mxa: 50", 6, 'Did you mean "max"?'],
  ["max: 50", 'max: "50"', 6, "without quotes"],
  ["max: 50", "prefix: a", 6, "never coerced"],
  ["max: 50", "equals: 12345678901234567890", 6, "exact number"],
  ["max: 50", "matches: '(?=a)'", 6, "Look-arounds"],
  ["max: 50", "matches: '(a?){1000}(b?){1000}(c?){1000}'", 6, "10,000 steps"],
  ["{ max: 50 }", "{}", 6, "no operator"],
  ["{ max: 50 }", "50", 6, "Name an operator"],
  ["amount: { max", "amuont: { max", 6, 'Did you mean "amount"?'],
  ["amount: { max: 50 }", "note: { equals: a }", 6, "if_absent"],
  ["amount: { max", "__proto__: { max", 6, "can't be a key"],
  ["    rules:", "    tier: low\n    rules:", 5, "tier beside rules"],
  ["    rules:", "    kinds: { file: read }\n    rules:", 5, `doesn't declare "file"`],
  ["    rules:", "    timeout: 30 seconds\n    rules:", 5, "such as 30s"],
  ["    rules:", "\trules:", 5, "Indent with spaces"],
  ["required:", "requird:", 4, 'Did you mean "required"?'],
  ["type: string", "type: strng", 4, "must be one of"],
  ["crm/v1.refund", "crm/*", 3, "exact name"],
  ['"**/.env"', "**/.env", 10, "in quotes"],
  ['"**/.env"', "../a", 10, "absolute path"],
  ['"**/.env"', '"**.key"', 10, "whole segment"],
  ['"**/.env"', "key[0-9]", 10, "are wildcards"],
  ['"**/.env"\n', '"**/.env"\n  deny: []\n', 11, "is repeated"],
  ["read:", "---\nread:", 8, "several documents"],
  ["read:", "hosts: { low: ['https://a.example/'] }\nread:", 8, "no scheme"],
  ["read:", "commands: { deny: ['curl * | sh'] }\nread:", 8, "one pattern for each"],
  ["read:", "limits: { concurency: 1 }\nread:", 8, 'Did you mean "concurrency"?'],
  ["read:", "limits: of\nread:", 8, 'Did you mean "off"?'],
  ["read:", "observe_until: 2030-01-16\nread:", 8, "2030-01-15 or earlier"],
  ["read:", "workspace: app\nread:", 8, "absolute path"],
  ["read:", "tasks: { a: { scope: { tools: [x] } } }\nread:", 8, "doesn't list"],
  ["agent: support\n", "", 1, "agent is missing"],
])("%j changed to %j is refused at line %i", (from, to, line, words) => {
  const [problem] = problemsOf(SOURCE.replace(from, to));
  expect(`${problem.message} ${problem.remedy}`).toContain(words);
  expect(problem.line).toBe(line);
});

test("empty, oversized, deep and self-multiplying texts are refused", () => {
  const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
  const sources = ["", "[]", "#".repeat(4_000_001), `a: ${"[".repeat(20_000)}${"]".repeat(20_000)}`, "a: &a [*a]"];
  for (const source of [...sources, ["a0: &a0 x", ...levels].join("\n")]) expect(problemsOf(source)).toHaveLength(1);
});

test("nesting and aliases are refused at the limit, with the line", () => {
  expect(problemsOf(`agent: a\nb: ${"[".repeat(3_000_000)}`)).toMatchObject([
    { line: 2, message: expect.stringContaining("64 levels") },
  ]);
  expect(problemsOf(`agent: &a a\nb: [${"*a, ".repeat(2001)}]`)[0].message).toContain("2,000 aliases");
});

const several = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test.each([
  ["a million signs", `[${",".repeat(1_000_001)}]`, "1,000,000 keys, values and signs"],
  ["many documents", "---\n".repeat(900_000), "1,000,000 keys, values and signs"],
  ["a flood of errors", "]\n".repeat(1_900_000), "Unexpected flow-seq-end"],
  [
    "merges of a large mapping",
    `a: &a {${several(1000, (n) => `k${n}: 1`)}}\nb: [${several(1000, () => "{<<: *a}")}]`,
    "aliases repeat too much",
  ],
  [
    "patterns that multiply",
    { agent: "a", read: { deny: several(1000, (n) => `${n}/${"{a,b}/".repeat(8)}`) } },
    "too many alternatives",
  ],
  ["a Markdown fence", "```yaml\nagent: a\n```", "Markdown fence"],
  ["a comment of another language", '// mine\n{ "agent": "a" }', "Start a comment with #"],
  ["a no-break space after a key", "agent:\u00a0a\nread: {}", "no-break"],
  ["no-break indentation", "agent: a\nread:\n\u00a0\u00a0low: []", "no-break"],
  ["typographic quotes", "agent: a\ncommands: { deny: [“rm *”] }", "quotes are typographic"],
  ["a typographic dash", "agent: a\ncommands: { deny: [git push –force *] }", "dash is typographic"],
  ["an invisible character", "agent: a\nread: { deny: [.e\u200bnv] }", "invisible"],
  ["a comma after an item", "agent: a\ncommands:\n  deny:\n    - rm *,\n    - sudo *", "no comma"],
  ["two patterns in one item", 'agent: a\nread: { deny: [".env, *.key"] }', "no comma"],
  ["a rule of Claude Code", "agent: a\ncommands: { deny: [Bash(rm *)] }", "Claude Code"],
])("a policy with %s is refused, and told why", (_name, source, words) => {
  const [{ message, remedy }] = problemsOf(source);
  expect(`${message} ${remedy}`).toContain(words);
});

test("a schema whose branches multiply denies the call instead of hanging, and the next call is judged afresh", () => {
  const inner = { properties: { x: { $ref: "#/$defs/node" } } };
  const input = { type: "object", $defs: { node: { type: "object", allOf: [inner, inner] } }, ...inner };
  const policy = compilePolicy({ agent: "a", tools: { t: { input, tier: "low" } } });
  const decide = (depth, leaf) =>
    policy.decide({ tool: "t", args: several(depth, String).reduce((x) => ({ x }), leaf) });
  expect(decide(30, {})).toMatchObject({ tier: "deny", reason: expect.stringContaining("too many steps") });
  expect([decide(5, {}).tier, decide(5, 1).tier]).toEqual(["low", "deny"]);
});

test("anchors and merges work", () => {
  const { document } = compilePolicy("agent: a\ntools:\n  x: &x { tier: low }\n  y: { <<: *x, sensitive: true }\n");
  expect(document.tools.y).toEqual({ tier: "low", sensitive: true });
});

test("compilePolicy throws the problems, and keeps a copy of what it is given", () => {
  expect(() => compilePolicy({ agent: "a", tool: {} })).toThrow(PolicyError);
  const document = { agent: "a", tools: { t: { input: { properties: {} }, tier: "low" } } };
  const policy = compilePolicy(document);
  Object.assign(document.tools.t.input.properties, { force: {} });
  expect(policy.decide({ tool: "t", args: { force: true } }).tier).toBe("deny");
});

test("a decision's rule leads to its line", () => {
  const policy = compilePolicy(SOURCE);
  const lineOf = (rule) => locate(SOURCE, policy.pathOfRule(rule)).line;
  const ruleFor = (amount) => policy.decide({ tool: "crm/v1.refund", args: { amount } }).rule;
  expect([ruleFor("1"), ruleFor(1), ruleFor(99), "read.deny[0]"].map(lineOf)).toEqual([4, 6, 7, 10]);
  expect(policy.pathOfRule("guardrails.read.deny[0]")).toBeUndefined();
});

test("reading a document evaluates no code", () => {
  const constructed = vi.spyOn(globalThis, "Function");
  expect(readDocument(SOURCE).ok).toBe(true);
  expect(constructed).not.toHaveBeenCalled();
  constructed.mockRestore();
});

test("every key has a description for editors", () => {
  const undescribed = [];
  JSON.stringify(z.toJSONSchema(policyDocument.omit({ filters: true }), { io: "input" }), (key, value) => {
    if (key === "properties") undescribed.push(...Object.keys(value).filter((name) => !value[name].description));
    return value;
  });
  expect(undescribed).toEqual([]);
});

test("durations", () => {
  expect(["500ms", "30s", "24h"].map(durationMs)).toEqual([500, 30_000, 86_400_000]);
  expect(() => durationMs("soon")).toThrow("not a duration");
});

test("UTF-16 that was read as UTF-8 is refused with what to do", () => {
  expect(problemsOf(Buffer.from(SOURCE, "utf16le").toString())).toMatchObject([{ remedy: "Save it as UTF-8." }]);
});
