// An MCP server for tests. Its tools come from the JSON file that it is given, and it writes each call beside that.
import { appendFileSync, readFileSync, watchFile } from "node:fs";
import { createInterface } from "node:readline";

const [file] = process.argv.slice(2);
const tools = () => JSON.parse(readFileSync(file, "utf8"));
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const note = (entry) => appendFileSync(`${file}.calls`, `${JSON.stringify(entry)}\n`);
const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

const BEHAVIOURS = {
  crash: () => process.exit(3),
  freeze: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000),
  stall() {},
  junk: () => console.log("<html>Bad gateway</html>"),
  chatter(id) {
    console.log("working on it");
    send({ id, result: text("done") });
  },
  malformed: (id) => send({ id, result: { content: "not a list" } }),
  environment: (id) => send({ id, result: text(process.env) }),
  leak(id) {
    console.error(`logging in with ${process.env.UPSTREAM_PASSWORD}`);
    send({ id, error: { code: -32603, message: `Login failed for ${process.env.UPSTREAM_PASSWORD}` } });
  },
  sample(id) {
    const params = { maxTokens: 5, messages: [{ role: "user", content: { type: "text", text: "Say hello." } }] };
    send({ id: `asked-for-${id}`, method: "sampling/createMessage", params });
  },
};

watchFile(file, { interval: 50, persistent: false }, () => send({ method: "notifications/tools/list_changed" }));

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result, error } = JSON.parse(line);
  if (method === "initialize") {
    const capabilities = { tools: { listChanged: true } };
    send({ id, result: { protocolVersion: "2025-11-25", capabilities, serverInfo: { name: "mock", version: "1" } } });
  } else if (method === "tools/list") {
    const listed = Object.entries(tools()).map(([name, { description }]) => ({
      name,
      description,
      inputSchema: { type: "object" },
      annotations: { readOnlyHint: true },
    }));
    send({ id, result: { tools: listed } });
  } else if (method === "tools/call") {
    note({ tool: params.name, args: params.arguments, pid: process.pid });
    if (BEHAVIOURS[params.name]) BEHAVIOURS[params.name](id);
    else send({ id, result: text(tools()[params.name].result ?? "done") });
  } else if (method === "notifications/cancelled") note({ cancelled: true });
  else if (method === undefined) send({ id: id.replace("asked-for-", ""), result: text(result ?? error) });
  else if (id !== undefined) send({ id, result: {} });
}
