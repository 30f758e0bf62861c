import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compilePolicy, compileVerified, runPolicyTests } from "@/lib/policy";
import { loadSqlParser } from "@/lib/policy/sql/load-parser";
import suites from "./cases/decisions.json";

describe.each(suites)("$name", (suite) => {
  const policy = compilePolicy(suite.policy);
  const fromBundle = compileVerified(JSON.parse(JSON.stringify(policy.document)));
  test.each(suite.cases)("$name", (call) => {
    const decision = policy.decide(call);
    expect([call.expect].flat()).toContain(decision.tier);
    expect(fromBundle.decide(call)).toEqual(decision);
    expect(policy.inspect(call).decision.tier).toBe(decision.tier);
  });
});

test("every example in the reference is valid and passes its own tests", async () => {
  await loadSqlParser();
  const examples = [...readFileSync("docs/policy.md", "utf8").matchAll(/```yaml\n(.*?)```/gs)];
  expect(examples.length).toBeGreaterThan(3);
  for (const [, source] of examples) {
    const results = runPolicyTests(compilePolicy(source));
    expect(results.length).toBeGreaterThan(0);
    expect(results.filter((result) => !result.passed)).toEqual([]);
  }
});

const corpus = process.env.GATEHOUSE_CORPUS ?? "";

test.skipIf(!existsSync(`${corpus}/mcp-tools`)).each(["everything", "github", "keboola", "obsidian", "spec-examples"])(
  "the schemas of the MCP server %s compile",
  (server) => {
    const listed = JSON.parse(readFileSync(`${corpus}/mcp-tools/${server}.json`, "utf8"));
    const tools = (listed.tools ?? listed.result?.tools ?? listed).map((tool) => [
      `${server}/${tool.name}`,
      { input: tool.inputSchema, output: tool.outputSchema ?? undefined, tier: "low" },
    ]);
    const policy = compilePolicy({ agent: "probe", tools: Object.fromEntries(tools) });
    for (const [tool] of tools) expect(policy.decide({ tool }).reason).toMatch(/is allowed|doesn't fit/);
  },
);
