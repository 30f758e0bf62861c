import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compilePolicy, compileVerified } from "@/lib/policy";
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
