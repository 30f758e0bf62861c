import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { onTestFinished, vi } from "vitest";
import { connect } from "@/lib/runtime";
import { build, sdkFile } from "@/tests/support/built";
import { shopPolicy } from "@/tests/support/policies";
import { temporaryFolder } from "@/tests/support/temporary-folder";

export const until = (condition) => vi.waitUntil(condition, { timeout: 20_000, interval: 20 });

/** Stands between a runtime and the API. Set `down`, or `intercept` to answer or alter a request. */
export async function startRelay(target) {
  const server = createServer(async (request, response) => {
    try {
      const body = await buffer(request);
      if (relay.down) return void request.socket.destroy();
      const seen = { method: request.method, path: request.url, body };
      relay.seen.push(seen);
      const gone = new AbortController();
      response.on("close", () => gone.abort());
      const forward = async () => {
        const { host, connection, ...headers } = request.headers;
        const init = { method: request.method, headers, body: body.length ? body : undefined, signal: gone.signal };
        const answer = await fetch(target + request.url, init);
        const kept = ["content-type", "gatehouse-head"].filter((name) => answer.headers.has(name));
        const answerHeaders = Object.fromEntries(kept.map((name) => [name, answer.headers.get(name)]));
        return { status: answer.status, headers: answerHeaders, body: await answer.text() };
      };
      const answer = (await relay.intercept?.(seen, forward)) ?? (await forward());
      response.writeHead(answer.status, answer.headers).end(answer.body);
    } catch {
      request.socket.destroy();
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const relay = {
    url: `http://127.0.0.1:${server.address().port}`,
    seen: [],
    down: false,
    intercept: undefined,
    cut() {
      relay.down = true;
      server.closeAllConnections();
    },
  };
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return relay;
}

/** A new agent with the shop's policy, its key, a state folder, and a relay in front of the API. */
export async function arrange(api, overrides = {}) {
  const agent = `shop-${randomUUID().slice(0, 8)}`;
  const publish = (changes = {}) => {
    const policy = shopPolicy(agent);
    const all = { ...overrides, ...changes };
    return api.publish({ ...policy, ...all, tools: { ...policy.tools, ...all.tools } });
  };
  await publish();
  const { key, id: keyId, client } = await api.runtimeKey([agent]);
  const state = temporaryFolder();
  const relay = await startRelay(api.url);
  const warnings = [];

  const files = () =>
    readdirSync(state, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
  const segments = () => files().filter((file) => file.endsWith(".jsonl"));
  const pendingNow = async () =>
    (await api.admin("GET /api/v1/approvals", { query: { status: "pending", agent } })).items;

  async function open(options = {}) {
    const gatehouse = await connect({
      url: relay.url,
      key,
      state,
      onWarning: (text) => warnings.push(text),
      ...options,
    });
    onTestFinished(() => gatehouse.close().catch(() => {}));
    return gatehouse;
  }

  return {
    agent,
    key,
    keyId,
    client,
    state,
    relay,
    warnings,
    publish,
    open,
    files,
    segments,
    pendingNow,
    pending: () => until(async () => (await pendingNow())[0]),
    spooled: () => segments().flatMap((file) => readFileSync(file, "utf8").split("\n").filter(Boolean).map(JSON.parse)),

    async start(taskOptions = {}, options = {}) {
      const gatehouse = await open(options);
      return { gatehouse, task: gatehouse.task({ agent, ...taskOptions }) };
    },

    answer: ({ id }, decision, more = {}) =>
      api.admin("POST /api/v1/approvals/{id}/decision", { params: { id }, body: { decision, ...more } }),

    events: (request_id) =>
      api.admin("GET /api/v1/requests/{request_id}", { params: { request_id } }).then(
        ({ events }) => events,
        (error) => (error.status === 404 ? [] : Promise.reject(error)),
      ),

    /** Runs a program in a process of its own, with the built SDK's `connect` and the `agent` in scope. */
    async program(code, env = {}) {
      await build("runtime");
      const source = `import { connect } from "${pathToFileURL(sdkFile)}"; const agent = "${agent}"; ${code}`;
      const child = spawn(process.execPath, ["--input-type=module", "-e", source], {
        env: { GATEHOUSE_URL: relay.url, GATEHOUSE_KEY: key, GATEHOUSE_STATE: state, ...env },
        stdio: ["ignore", "pipe", "inherit"],
      });
      onTestFinished(() => void child.kill("SIGKILL"));
      const lines = [];
      createInterface({ input: child.stdout }).on("line", (line) => lines.push(line));
      return { child, lines, exited: once(child, "close").then(([status]) => status) };
    },
  };
}

export const ORDER = { order: "A1" };
export const EMAIL = { to: "the customer", text: "Your parcel is on its way." };
/** Put together here, so that no scanner takes this file for a leak. */
export const SECRET = ["ghp", "x7Kq2mVb9LzR4tYw8NcD3fHj6PsA1eGu5BiO"].join("_");
export const takes = (properties) => ({ type: "object", properties, required: Object.keys(properties) });

export function problem(status, code, detail = "Refused.") {
  const body = JSON.stringify({ status, code, detail });
  return { status, headers: { "content-type": "application/problem+json" }, body };
}
