import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { expect, onTestFinished, test } from "vitest";
import { startSite } from "@/tests/runtime/guards/support";
import { writeFiles } from "@/tests/runtime/hooks/support";
import { connected, inRequest, textIn } from "@/tests/runtime/mcp/support";
import { until } from "@/tests/runtime/support";
import { newRequestId, useApi } from "@/tests/support/api";
import { blocksOf, commandsOf, filledIn } from "./manual";
import { openTerminal } from "./terminal";

const api = useApi();
const [clientSettings, callers] = blocksOf("docs/mcp.md", "json");

async function arrangeDesk() {
  await api.publish(blocksOf("docs/mcp.md", "yaml")[0]);
  const { key } = await api.runtimeKey(["desk"]);
  const { home, env } = await openTerminal();
  writeFiles(home, { "notes/plan.md": "The plan.", "notes/.env": "HIDDEN=1", "notes/drafts/old.md": "" });
  const notes = join(home, "notes");
  const values = { "/srv/notes": notes, "http://localhost:3000": api.url, "a runtime's key": key };
  const { files } = JSON.parse(filledIn(clientSettings, values)).mcpServers;
  return { home, notes, files: { ...files, env: { ...env, ...files.env } } };
}

test("the client's settings give three tools, deny .env, and hold a draft for an approver", async () => {
  const { notes, files } = await arrangeDesk();
  const client = await connected(new StdioClientTransport({ ...files, stderr: "ignore" }));
  expect((await client.names()).sort()).toEqual(["read_text_file", "search_files", "write_file"]);
  expect(textIn(await client.call("read_text_file", { path: "plan.md" }))).toBe("The plan.");
  expect(textIn(await client.call("search_files", { path: notes, pattern: "**/*" }))).toMatch(/^(?!.*\.env).*plan/s);
  for (const [tool, args] of [
    ["read_text_file", { path: ".env" }],
    ["write_file", { path: "plan.md", content: "Changed." }],
  ])
    expect(await client.call(tool, args)).toMatchObject({ isError: true });

  const draft = join(notes, "drafts/new.md");
  const writing = client.call("write_file", { path: "drafts/new.md", content: "A draft." });
  const query = { status: "pending", agent: "desk" };
  const { id, tool } = await until(async () => (await api.admin("GET /api/v1/approvals", { query })).items[0]);
  expect([tool, existsSync(draft)]).toEqual(["files/write_file", false]);
  await api.admin("POST /api/v1/approvals/{id}/decision", { params: { id }, body: { decision: "approve" } });
  await writing;
  expect(readFileSync(draft, "utf8")).toBe("A draft.");
});

test.each(commandsOf("mcp"))("%s", async (line) => {
  const { files } = await arrangeDesk();
  const server = files.args.slice(files.args.indexOf("--") + 1).join(" ");
  const args = ["-c", `exec ${filledIn(line, { "COMMAND...": server })}`];
  const client = await connected(new StdioClientTransport({ command: "sh", args, env: files.env, stderr: "ignore" }));
  expect(textIn(await client.call("read_text_file", { path: "plan.md" }))).toBe("The plan.");
  expect(textIn(await client.call("read_text_file", { path: ".env" }))).toMatch(/denied/);
});

test("the file of callers names a key's tenant and user, and a token's", async () => {
  const { publicKey, privateKey } = await generateKeyPair("ES256");
  const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] });
  const { url: issuer } = await startSite((_request, response) => response.end(keys));
  const token = await new SignJWT({ iss: issuer, aud: "gateway", sub: "clerk", org: "initech" })
    .setProtectedHeader({ alg: "ES256" })
    .setExpirationTime("10m")
    .sign(privateKey);
  const { home, files } = await arrangeDesk();
  writeFiles(home, { "callers.json": filledIn(callers, { "https://id.example.com": issuer }) });

  const env = { ...files.env, ACME_KEY: "a-long-key-of-the-tenant-acme" };
  const args = files.args.toSpliced(1, 0, "--listen", "0", "--callers", "callers.json");
  const gateway = spawn(files.command, args, { cwd: home, env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(gateway, "close");
  onTestFinished(() => gateway.kill() && exited);
  let log = "";
  gateway.stderr.on("data", (chunk) => (log += chunk));
  const url = new URL(await until(() => /listening on (\S+)/.exec(log)?.[1]));

  for (const [bearer, caller] of [
    [env.ACME_KEY, { tenant: "acme", user: "support-desk" }],
    [token, { tenant: "initech", user: "clerk" }],
  ]) {
    const requestInit = { headers: { authorization: `Bearer ${bearer}` } };
    const client = await connected(new StreamableHTTPClientTransport(url, { requestInit }));
    const query = { request_id: newRequestId(), type: "decision" };
    await inRequest(client, query.request_id)("read_text_file", { path: "plan.md" });
    const decision = await until(async () => (await api.admin("GET /api/v1/events", { query })).items[0]);
    expect(decision).toMatchObject({ ...caller, outcome: "allow" });
  }
});
