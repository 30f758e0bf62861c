import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { until } from "@/tests/runtime/support";
import { build, cliFile, root } from "@/tests/support/built";
import { temporaryFolder } from "@/tests/support/temporary-folder";

export const official = (name) => join(root, "node_modules/@modelcontextprotocol", name, "dist/index.js");
export const REVISIONS = { "2025-11-25": "legacy", "2026-07-28": { pin: "2026-07-28" } };
export const LOW = { tier: "low", extra_args: "allow" };
export const textIn = ({ content }) => content.map((block) => block.text).join("\n");

export function jsonFile(value) {
  const file = join(temporaryFolder(), "file.json");
  writeFileSync(file, JSON.stringify(value));
  return file;
}

/** `tools` maps each name to its `description` and `result`. */
export function mockServer(tools) {
  const file = jsonFile(tools);
  const args = [join(import.meta.dirname, "mock-server.js"), file];
  return {
    entry: { command: process.execPath, args },
    words: (name) => ["--server", name, "--", process.execPath, ...args],
    change(changed) {
      writeFileSync(`${file}.new`, JSON.stringify(changed));
      renameSync(`${file}.new`, file);
    },
    calls: () =>
      existsSync(`${file}.calls`)
        ? readFileSync(`${file}.calls`, "utf8")
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line))
        : [],
  };
}

const environmentOf = (scene) => ({
  GATEHOUSE_URL: scene.relay.url,
  GATEHOUSE_KEY: scene.key,
  GATEHOUSE_STATE: scene.state,
});

export async function connected(
  transport,
  { revision = "2025-11-25", capabilities = {}, handlers = {}, ...options } = {},
) {
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities, versionNegotiation: { mode: REVISIONS[revision] }, ...options },
  );
  for (const [method, handler] of Object.entries(handlers)) client.setRequestHandler(method, handler);
  onTestFinished(() => client.close());
  await client.connect(transport);
  return Object.assign(client, {
    call: (name, args = {}, more = undefined) => client.callTool({ name, arguments: args }, more),
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
  });
}

/** The official client, with the built gateway as its server. */
export async function overStdio(scene, words, { env = {}, ...options } = {}) {
  await build("runtime");
  const args = [cliFile, "mcp", "--agent", scene.agent, ...words];
  // A subclass is probed in place, where the base class would start the gateway twice.
  const transport = new (class extends StdioClientTransport {})({
    command: process.execPath,
    args,
    env: { ...environmentOf(scene), ...env },
    stderr: "pipe",
  });
  const log = [];
  transport.stderr.on("data", (chunk) => log.push(String(chunk)));
  return Object.assign(await connected(transport, options), { log });
}

/** The built gateway on HTTP, with a key for each tenant. */
export async function listening(scene, words, { tenants = ["acme"], tokens = undefined } = {}) {
  await build("runtime");
  const keys = Object.fromEntries(tenants.map((tenant) => [tenant, randomUUID()]));
  const callers = jsonFile({
    keys: tenants.map((tenant) => ({ key: keys[tenant], tenant, user: `clerk@${tenant}.example` })),
    tokens,
  });
  const args = [cliFile, "mcp", "--agent", scene.agent, "--listen", "0", "--callers", callers, ...words];
  const child = spawn(process.execPath, args, { env: environmentOf(scene), stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "close");
  onTestFinished(() => child.kill() && exited);
  let log = "";
  child.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const url = await until(() => /listening on (\S+)/.exec(log)?.[1]);
  const connect = (tenant, { headers = {}, ...options } = {}) => {
    const requestInit = { headers: { authorization: `Bearer ${keys[tenant] ?? tenant}`, ...headers } };
    return connected(new StreamableHTTPClientTransport(new URL(url), { requestInit }), options);
  };
  return { url, keys, connect };
}

/** The events of one type, once there are at least that many. */
export function logged(scene, requestId, type, count) {
  return until(async () => {
    const events = (await scene.events(requestId)).filter((event) => !type || event.type === type);
    return events.length >= count && events;
  });
}

export const inRequest =
  (client, request_id) =>
  (name, args = {}, more = undefined) =>
    client.callTool({ name, arguments: args, _meta: { request_id } }, more);
