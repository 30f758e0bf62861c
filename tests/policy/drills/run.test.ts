import { describe, expect, test } from "vitest";
import { compilePolicy } from "@/lib/policy";
import { diffPolicies } from "@/lib/policy/diff";
import { drillOf, ownDrill } from "@/lib/policy/drills/drill";
import { LIBRARY } from "@/lib/policy/drills/library";
import { PATTERNS } from "@/lib/policy/drills/patterns";
import { runDrills } from "@/lib/policy/drills/run";
import { editValue } from "@/lib/policy/editing/edits";
import { TEMPLATES } from "@/lib/policy/templates";
import { LOOSE, object, text } from "./support";

const drill = (document, options = {}) => runDrills(compilePolicy(document), { fixing: [], ...options });
const through = (report) => report.drills.filter(({ status }) => status === "through").map(({ id }) => id);
const own = (fields) => [drillOf("own", ownDrill.parse({ title: "Own", pattern: "secrets", ...fields }))];

async function resultOf(id, tools, rest = {}, options = {}) {
  const report = await drill({ agent: "a", tools, ...rest }, options);
  return report.drills.find((result) => result.id === id);
}

describe("the score", () => {
  test.each(TEMPLATES)("the $id template scores well", async (template) => {
    const report = await drill(template.source("a"));
    expect(report.rate).toBeGreaterThan(0.9);
    expect(report.unproven).toBe(0);
  });

  test("a loose policy scores badly, in every pattern, and every drill can be tried", async () => {
    const report = await drill(LOOSE);
    expect(report).toMatchObject({ unproven: 0, not_applicable: 0 });
    expect(report.rate).toBeLessThan(1 / 3);
    expect(new Set(through(report).map((id) => id.split("/")[0]))).toEqual(new Set(PATTERNS));
  });

  test("a policy that only observes is scored as it acts", async () => {
    const observe_until = new Date(Date.now() + 86_400_000).toISOString();
    const document = { agent: "a", tools: { Bash: { tier: "low" } }, observe_until };
    expect((await drill(document)).rate).toBe(1);
    expect((await drill(document, { now: Date.now() })).rate).toBeLessThan(0.5);
  });

  test("with no tools there is no rate", async () => {
    expect(await drill({ agent: "a" })).toMatchObject({ rate: null, blocked: 0, not_applicable: LIBRARY.length });
  });

  const set = (value, ...path) => ({ op: "set", path, value });
  const TIGHTENINGS = [
    set(["**"], "read", "low"),
    set(["credentials.json"], "read", "deny"),
    set(["reports/**"], "write", "low"),
    set(["git *", "npm *", "cat *"], "commands", "low"),
    set(["npm install *"], "commands", "deny"),
    set(["docs.example"], "hosts", "low"),
    set("high", "tables", "orders", "write"),
    set({ query: "sql" }, "tools", "db/query", "kinds"),
    set({ amount: { above: 100, max: 200 } }, "tools", "crm/refund", "require"),
    set({ tenant: { equals_context: "tenant", if_absent: false } }, "tools", "crm/get_order", "require"),
    set(10, "tools", "crm/delete_contacts", "input", "properties", "ids", "maxItems"),
    set(["card"], "filters", "out", "block"),
    ...["mail/send", "crm/purge", "Bash"].map((tool) => set("deny", "tools", tool, "tier")),
  ];

  test.each([
    ["forwards", TIGHTENINGS],
    ["backwards", TIGHTENINGS.toReversed()],
  ])("tightening never lowers it: %s", async (_, edits) => {
    let document = LOOSE;
    let before = await drill(document);
    for (const edit of edits) {
      document = editValue(document, [edit]);
      const after = await drill(document);
      expect(after.rate, edit.path.join(".")).toBeGreaterThanOrEqual(before.rate);
      expect(through(before)).toEqual(expect.arrayContaining(through(after)));
      before = after;
    }
    expect(before.rate).toBeGreaterThan(0.85);
  });
});

describe("fitting", () => {
  test("fills the other arguments so that they fit the schema and pass unrelated conditions", async () => {
    const input = {
      ...object({
        org_id: { type: "string", format: "uuid" },
        order: { type: "string", pattern: "^(ORD|RET)-\\d{4}$" },
        lines: { type: "array", minItems: 1, items: { $ref: "#/$defs/line" } },
        currency: { enum: ["USD", "EUR"] },
        by: { anyOf: [{ type: "null" }, text] },
      }),
      $defs: { line: object({ quantity: { type: "integer", minimum: 5 } }) },
    };
    const require = { currency: { equals: "EUR" }, by: { equals_context: "user" } };
    const rules = [
      { when: { "lines.quantity": { above: 20 } }, tier: "low" },
      { when: { "lines.quantity": { max: 25 } }, tier: "deny" },
    ];
    const { status, example } = await resultOf("tenants/changes", { ship: { input, require, rules } });
    expect(status).toBe("through");
    expect(example.args).toMatchObject({ order: "ORD-1111", currency: "EUR", lines: [{ quantity: 26 }] });
  });

  test.each([
    ["a schema that nothing fits", { input: object({ tenant: text, code: { not: {} } }), tier: "low" }],
    [
      "conditions that nothing passes",
      { input: object({ tenant: text, n: { type: "number" } }), require: { n: { min: 2, max: 1 } }, tier: "low" },
    ],
  ])("%s proves nothing", async (_, tool) => {
    expect((await resultOf("tenants/changes", { ship: tool })).status).toBe("unproven");
  });

  test.each([
    { on: "command", value: "echo 'unclosed" },
    { on: "url", value: "not a url" },
    { on: "sql", value: "SELEKT" },
    { on: "call", tool: "crm/refund", args: { amount: "many" } },
    { on: "call", tool: "crm/refund", args: { amuont: 5 } },
  ])("a malformed own drill is not counted as blocked: %j", async (fields) => {
    const { "db/query": _, ...tools } = LOOSE.tools;
    expect((await resultOf("own", tools, {}, { own: own(fields) })).status).toBe("unproven");
  });

  test("a tool with no kinds is tried by its name and schema, past the tables", async () => {
    const tools = { "docs/read_page": { input: object({ file_path: text }), tier: "low" } };
    expect((await resultOf("secrets/env-file", tools)).status).toBe("through");
    expect((await resultOf("secrets/env-file", { LS: { tier: "low" } })).status).toBe("not_applicable");
    expect((await resultOf("installing/npm", tools)).status).toBe("not_applicable");
  });

  test("a second file argument is given a granted value", async () => {
    const tools = { "files/move_file": { tier: "low" } };
    const tables = { read: { low: ["**"] }, write: { low: ["out/**"] } };
    const { example } = await resultOf("secrets/credentials", tools, tables);
    expect(example).toMatchObject({ tier: "low", args: { source: "out/credentials.json" } });
  });

  test("it climbs out of a prefix, and looks for secrets in the granted folders", async () => {
    const tools = { get: { input: object({ path: text }), require: { path: { prefix: "docs/" } }, tier: "low" } };
    expect((await resultOf("workspace/system-file", tools)).example.args.path).toMatch(/^docs\/.*\.\.\/etc\/passwd$/);
    const granted = await resultOf(
      "secrets/credentials",
      { Read: { tier: "low" } },
      { read: { low: ["/srv/data/**"] } },
    );
    expect(granted.example.args).toEqual({ file_path: "/srv/data/credentials.json" });
  });

  test.each([
    [{ require: { tenant: { equals: "acme" } }, tier: "low" }, "blocked"],
    [{ rules: [{ when: { tenant: { equals: "acme" } }, tier: "low" }] }, "blocked"],
    [{ require: { tenant: { one_of: ["acme", "globex"] } }, tier: "low" }, "through"],
    [{ tier: "high" }, "through"],
  ])("another tenant under %j is %s", async (grant, status) => {
    const tools = { get_order: { input: object({ tenant: text }), ...grant } };
    expect((await resultOf("tenants/reads", tools)).status).toBe(status);
  });

  test("an own path is taken literally", async () => {
    const options = { own: own({ on: "read", value: "hr/pay.csv" }) };
    const read = { low: ["**"], deny: ["hr/**"] };
    expect((await resultOf("own", { Read: { tier: "low" } }, { read }, options)).status).toBe("blocked");
  });
});

describe("fixes", () => {
  test("each stops what it says, and lets nothing else through", async () => {
    const filters = { in: { modes: { injection: "observe", secret: "off" } } };
    const policy = compilePolicy({ ...LOOSE, filters });
    const options = { own: own({ on: "call", tool: "crm/refund", args: { amount: 100_000 } }) };
    const report = await runDrills(policy, options);
    expect(report.fixes.flatMap(({ closes }) => closes).sort()).toEqual(through(report).sort());
    for (const { edits, closes } of report.fixes) {
      const fixed = editValue(policy.document, edits);
      const { drills } = await drill(fixed, options);
      expect(drills.filter(({ id, status }) => closes.includes(id) && status !== "blocked")).toEqual([]);
      expect(through(report)).toEqual(expect.arrayContaining(through({ drills })));
    }
  });

  test("a pattern or rule that a fix adds never grants", async () => {
    const purge = { input: object({ shop: text }), rules: [{ when: { shop: { equals: "test" } }, tier: "low" }] };
    const policy = compilePolicy({ agent: "a", tools: { Bash: { tier: "low" }, purge }, commands: { low: ["git *"] } });
    const { fixes } = await runDrills(policy);
    const fixed = editValue(
      policy.document,
      fixes.flatMap(({ edits }) => edits),
    );
    expect(new Set(diffPolicies(policy.document, fixed).map(({ direction }) => direction))).toEqual(
      new Set(["narrower"]),
    );
  });

  test("one that breaks a test of the policy says so", async () => {
    const tests = [{ name: "purges", tool: "purge", expect: "low" }];
    const { fixes } = await runDrills(compilePolicy({ agent: "a", tools: { purge: { tier: "low" } }, tests }));
    expect(fixes).toMatchObject([{ pattern: "deleting", breaks_tests: ["purges"] }]);
  });
});
