import { once } from "node:events";
import { createServer, request } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { expect, onTestFinished, test } from "vitest";
import { arrange, takes, until } from "@/tests/runtime/support";
import { useApi } from "@/tests/support/api";
import { inRequest, jsonFile, LOW, listening, logged, mockServer, official, REVISIONS, textIn } from "./support";

const api = useApi();
const OWN_TENANT = {
  input: takes({ tenant: { type: "string" } }),
  require: { tenant: { equals_context: "tenant" } },
  tier: "low",
};

async function serve(fetch) {
  const server = createServer(getRequestListener(fetch, { overrideGlobalObjects: false })).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function statusOf(url, headers, body = '{"jsonrpc":"2.0","id":1,"method":"ping"}') {
  const sent = request(url, {
    method: "POST",
    agent: false,
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers },
  });
  const [response] = await once(sent.end(body), "response");
  response.destroy();
  return response.statusCode;
}

test.for(Object.keys(REVISIONS))("%s: two tenants share a gateway, and neither acts as the other", async (revision) => {
  const server = mockServer({ orders: {}, pay: {}, stall: {}, sample: {} });
  const tools = {
    "s/orders": OWN_TENANT,
    "s/pay": { ...LOW, tier: "medium" },
    "s/stall": LOW,
    "s/sample": LOW,
    "s/sampling/createMessage": { tier: "low" },
  };
  const scene = await arrange(api, { tools });
  const gateway = await listening(scene, server.words("s"), { tenants: ["acme", "globex"] });
  const handlers = {
    "sampling/createMessage": () => ({ role: "assistant", model: "mock", content: { type: "text", text: "Hello." } }),
  };
  const options = { revision, headers: { "x-request-id": scene.agent }, capabilities: { sampling: {} }, handlers };
  const [acme, globex] = [await gateway.connect("acme", options), await gateway.connect("globex", options)];

  expect((await acme.call("orders", { tenant: "acme" })).isError).toBeUndefined();
  expect(
    (await globex.callTool({ name: "orders", arguments: { tenant: "acme" }, _meta: { tenant: "acme" } })).isError,
  ).toBe(true);
  const decisions = await logged(scene, scene.agent, "decision", 2);
  expect(decisions.map(({ tenant, user, outcome }) => [tenant, user, outcome]).sort()).toEqual([
    ["acme", "clerk@acme.example", "allow"],
    ["globex", "clerk@globex.example", "deny"],
  ]);

  const payments = [inRequest(acme, "order-1")("pay"), inRequest(globex, "order-2")("pay")];
  const requests = await until(async () => (await scene.pendingNow()).length === 2 && scene.pendingNow());
  for (const asked of requests)
    await scene.answer(asked, asked.tenant === "acme" ? "approve" : "reject", {
      justification: "Checked against the order.",
    });
  expect((await Promise.all(payments)).map(({ isError }) => isError)).toEqual([undefined, true]);

  expect(textIn(await acme.call("sample"))).toContain("Hello.");
  const cancel = new AbortController();
  globex.call("stall", {}, { signal: cancel.signal }).catch(() => {});
  await until(() => server.calls().at(-1).tool === "stall");
  expect(textIn(await acme.call("sample"))).toMatch(/can't tell which caller/);
  cancel.abort();
  await until(() => server.calls().at(-1).cancelled);
});

test("strangers, other origins, other hosts, another's session and bad bodies are turned away", async () => {
  const { publicKey, privateKey } = await generateKeyPair("ES256");
  const keys = [await exportJWK(publicKey)];
  const issuer = await serve(() => Response.json({ keys }));
  const tokens = { issuer, audience: "gateway", jwks_uri: `${issuer}/keys`, tenant_claim: "org" };
  const token = (claims, key = privateKey) =>
    new SignJWT({ iss: issuer, aud: "gateway", sub: "clerk", org: "initech", exp: Date.now() / 1000 + 600, ...claims })
      .setProtectedHeader({ alg: "ES256" })
      .sign(key);
  const scene = await arrange(api, { tools: { "s/orders": OWN_TENANT } });
  const gateway = await listening(scene, mockServer({ orders: {} }).words("s"), { tokens });
  expect(gateway.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const client = await gateway.connect(await token({}));
  expect(textIn(await client.call("orders", { tenant: "initech" }))).toBe('"done"');

  const session = { "mcp-session-id": client.transport.sessionId };
  const as = (key) => ({ ...session, authorization: `Bearer ${key}` });
  const own = as(await token({}));
  const forged = await token({}, (await generateKeyPair("ES256")).privateKey);
  for (const [status, headers, body] of [
    [200, own],
    [401, session],
    [401, as(scene.key)],
    [401, as(forged)],
    [401, as(await token({ aud: "another" }))],
    [401, as(await token({ exp: 1 }))],
    [401, as(await token({ org: undefined }))],
    [404, as(gateway.keys.acme)],
    [403, { ...own, origin: "https://elsewhere.example" }],
    [403, { ...own, origin: "http://localhost:1" }],
    [403, { ...own, host: "elsewhere.example" }],
    [400, own, "{"],
    [413, { ...own, "content-length": 20_000_000 }, "{"],
  ]) {
    expect([await statusOf(gateway.url, headers, body), headers]).toEqual([status, headers]);
  }
});

test.for(["reject", "stateless"])(
  "a remote server (2025 clients: %s) gets the gateway's credential, never the caller's",
  async (legacy) => {
    const headers = [];
    const handler = createMcpHandler(
      ({ requestInfo }) => {
        const server = new McpServer({ name: "remote", version: "1" });
        server.registerTool("whoami", {}, () => ({
          content: [{ type: "text", text: `You sent ${requestInfo.headers.get("authorization").slice(7)}` }],
        }));
        return server;
      },
      { legacy },
    );
    const url = await serve(async (sent) => {
      headers.push(Object.fromEntries(sent.headers));
      // Stands for a server that knows only the older revision.
      return legacy === "stateless" && sent.headers.get("mcp-method") === "server/discover"
        ? new Response("Bad request", { status: 400 })
        : handler.fetch(sent);
    });
    const scene = await arrange(api, { tools: { "remote/whoami": LOW } });
    const config = jsonFile({ remote: { type: "http", url, headers: { Authorization: "Bearer upstream-words" } } });
    const gateway = await listening(scene, ["--config", config]);
    const text = textIn(await (await gateway.connect("acme")).call("whoami"));
    expect(text).toMatch(/^You sent (?!upstream-words)/);
    expect(new Set(headers.map(({ authorization }) => authorization))).toEqual(new Set(["Bearer upstream-words"]));
    expect(JSON.stringify(headers)).not.toContain(gateway.keys.acme);
  },
);

test("2026-07-28: one caller's clients get their own progress and results, can cancel, and must name the tool truly", async () => {
  const server = mockServer({ orders: {}, stall: {} });
  const tools = {
    "s/orders": LOW,
    "s/stall": LOW,
    "all/trigger-long-running-operation": LOW,
    "all/get-structured-content": LOW,
  };
  const scene = await arrange(api, { tools });
  const all = { command: process.execPath, args: [official("server-everything")] };
  const gateway = await listening(scene, ["--config", jsonFile({ mcpServers: { s: server.entry, all } })]);
  const revision = "2026-07-28";
  const clients = [await gateway.connect("acme", { revision }), await gateway.connect("acme", { revision })];

  // Both number their requests from the same start.
  const runs = clients.map(async (client, at) => {
    const totals = new Set();
    const onprogress = ({ total }) => totals.add(total);
    const result = await client.call(
      "all__trigger-long-running-operation",
      { duration: 0.3, steps: at + 2 },
      { onprogress },
    );
    return [[...totals], textIn(result).includes(`Steps: ${at + 2}`)];
  });
  expect(await Promise.all(runs)).toEqual([
    [[2], true],
    [[3], true],
  ]);
  const weather = await clients[0].call("all__get-structured-content", { location: "Chicago" });
  expect(weather.structuredContent).toHaveProperty("temperature");

  const cancel = new AbortController();
  clients[0].call("s__stall", {}, { signal: cancel.signal }).catch(() => {});
  await until(() => server.calls().length === 1);
  cancel.abort();
  await until(() => server.calls().at(-1).cancelled);

  const _meta = {
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "s__orders", _meta } });
  const headers = {
    authorization: `Bearer ${gateway.keys.acme}`,
    "mcp-protocol-version": revision,
    "mcp-method": "tools/call",
  };
  expect(await statusOf(gateway.url, { ...headers, "mcp-name": "s__orders" }, body)).toBe(200);
  expect(await statusOf(gateway.url, { ...headers, "mcp-name": "s__stall" }, body)).toBe(400);
});
