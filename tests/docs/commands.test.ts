import { createHash, createPublicKey, verify } from "node:crypto";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { writeFiles } from "@/tests/runtime/hooks/support";
import { exported } from "@/tests/server/audit/support";
import { ADMIN_KEY, useApi } from "@/tests/support/api";
import { blocksOf, commandsOf, filledIn, textOf } from "./manual";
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

test("an auditor can verify an export from the description of its format alone", async () => {
  await api.runtimeKey(["support"]);
  const lines = (await exported(api)).trim().split("\n");
  const sha256 = (text) => createHash("sha256").update(text).digest("hex");
  const holds = (x, text, signature) =>
    verify(
      null,
      Buffer.from(text),
      createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } }),
      Buffer.from(signature, "base64url"),
    );
  const [, format] = /```\n(\{"export":.*?)```/s.exec(textOf("docs/audit.md"));

  let sealed = "";
  for (const line of lines) {
    const record = JSON.parse(line);
    const signed = record.export ?? record.checkpoint ?? record.seal;
    for (const field of Object.keys(signed ? JSON.parse(signed.payload) : record)) expect(format).toContain(field);
    if (!signed) {
      const { previous, stream, position, seq, occurred_at, received_at, hash } = record;
      const event = line.slice(line.indexOf('"event":') + '"event":'.length, -1);
      expect(sha256([previous, stream, position, seq, occurred_at, received_at, event].join("\n"))).toBe(hash);
      sealed += `${hash}\n`;
      continue;
    }
    const { root_key, signing_key, signature } = signed.certificate;
    expect([sha256(root_key).slice(0, 32), signing_key]).toEqual([api.services.signer.fingerprint, root_key]);
    expect(holds(root_key, `gatehouse/signing-key\n${signing_key}`, signature)).toBe(true);
    const purpose = record.checkpoint ? "checkpoint" : "export";
    expect(holds(signing_key, `gatehouse/${purpose}\n${signed.payload}`, signed.signature)).toBe(true);
    if (record.export) sealed = `${signed.payload}\n`;
  }
  expect(JSON.parse(JSON.parse(lines.at(-1)).seal.payload).digest).toBe(sha256(sealed));
});
