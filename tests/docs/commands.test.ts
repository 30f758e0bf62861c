import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { writeFiles } from "@/tests/runtime/hooks/support";
import { ADMIN_KEY, useApi } from "@/tests/support/api";
import { blocksOf, commandsOf, filledIn } from "./manual";
import { openTerminal } from "./terminal";

const api = useApi();

test("the commands of authors and auditors run as they are written", { timeout: 120_000 }, async () => {
  const { home, type } = await openTerminal({ GATEHOUSE_URL: api.url, GATEHOUSE_KEY: ADMIN_KEY });
  const support = parse(blocksOf("docs/policy.md", "yaml")[0]);
  support.tools["crm/get_order"] = { tier: "low", returns: ["id"] };
  const comment = { type: "object", properties: { owner: { type: "string" } }, required: ["owner"] };
  const tools = [{ name: "add_issue_comment", inputSchema: comment }];
  const files = {
    "support.yaml": stringify(support),
    "policies/support.yaml": stringify({ ...support, description: "Changed" }),
    "ours.yaml": blocksOf("docs/drills.md", "yaml")[0],
    ".mcp.json": blocksOf("docs/mcp.md", "json")[0],
    "answer.txt": "It ships tomorrow.",
    "result.json": '{"id": 1}',
    "AGENTS.md": "Keep commits small.",
    ".claude/settings.json": '{"permissions": {"allow": ["Bash(git log:*)"]}}',
    "github.json": JSON.stringify({ tools }),
  };
  writeFiles(home, files);
  await api.publish(support);
  await api.publish({ agent: "coder", tools: { "github/add_issue_comment": { input: comment, tier: "deny" } } });
  const { client } = await api.runtimeKey(["support"]);
  const call = { agent: "support", tool: "read_file", args: { path: "a" }, request_id: "req-1042" };
  await client("POST /api/v1/decide", { body: call });

  const values = { FINGERPRINT: api.services.signer.fingerprint, "curl ": "curl --fail-with-body " };
  expect(commandsOf("plain").length).toBeGreaterThan(15);
  for (const line of commandsOf("plain")) {
    // Each page stands alone: one's export must not be in another's way, and a log is exported after its checkpoint.
    const before = line.includes(" log.jsonl") ? "gatehouse export-log -o log.jsonl" : "rm -rf agents";
    await type(`${before}\n${filledIn(line, values)}`);
  }
});
