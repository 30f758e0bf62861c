import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { createInterface } from "node:readline";
import { percentile, timesOf } from "@/tests/bench/support/measure";
import { afterwards } from "@/tests/bench/support/programs";

const HELLO = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
/** The newer revision has no handshake: each request says these. */
const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientInfo": HELLO.clientInfo,
  "io.modelcontextprotocol/clientCapabilities": {},
};

/** Gives a function for one pass: the median time of a call, in microseconds. */
async function ready(send, calls, isNewer) {
  if (!isNewer) {
    await send({ jsonrpc: "2.0", id: 0, method: "initialize", params: HELLO });
    await send({ jsonrpc: "2.0", method: "notifications/initialized" });
  }
  let id = 0;
  const call = async () => {
    const message = `The order A${++id} has shipped.`;
    const answer = await send({
      jsonrpc: "2.0",
      id,
      method: "tools/call",
      params: { name: "echo", arguments: { message }, _meta: isNewer ? ENVELOPE : undefined },
    });
    if (!answer.includes(message)) throw new Error(`A call gave the wrong result: ${answer}`);
  };
  return async () => percentile(await timesOf(calls, call), 0.5) * 1000;
}

export function overStdio([program, ...args], { env = {}, isNewer = false } = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "close");
  afterwards(() => child.stdin.end() && exited);
  let onLine;
  createInterface({ input: child.stdout }).on("line", (line) => onLine(line));
  const send = (message) =>
    new Promise((resolve) => {
      onLine = resolve;
      child.stdin.write(`${JSON.stringify(message)}\n`);
      if (message.id === undefined) resolve("");
    });
  return ready(send, 5000, isNewer);
}

export function overHttp(port, { headers: given = {}, isNewer = false } = {}) {
  const agent = new Agent({ keepAlive: true });
  afterwards(() => agent.destroy());
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    "mcp-protocol-version": HELLO.protocolVersion,
    ...(isNewer && { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": "echo" }),
    ...given,
  };
  const send = (message) =>
    new Promise((resolve, reject) => {
      const sent = request({ host: "127.0.0.1", port, path: "/mcp", method: "POST", agent, headers }, (response) => {
        if (!isNewer) headers["mcp-session-id"] ??= response.headers["mcp-session-id"];
        let body = "";
        response.on("data", (chunk) => (body += chunk)).on("end", () => resolve(body));
      });
      sent.on("error", reject).end(JSON.stringify(message));
    });
  return ready(send, 3000, isNewer);
}
