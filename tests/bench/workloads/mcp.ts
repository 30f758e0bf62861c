import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { overHttp, overStdio } from "@/tests/bench/mcp/clients";
import { alternate, ratios } from "@/tests/bench/support/measure";
import { freePort, scratchFolder, startGatehouse, startPeer } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";
import { cliFile, root } from "@/tests/support/built";

const node = process.execPath;
const script = (name) => join(root, "tests/bench/mcp", name);
const peer = (name) => join(root, "tests/bench/node_modules/.bin", name);
const NEWER = "Gatehouse for a 2026-07-28 client";
const echo = [node, script("echo-server.js")];

/** Prints what each adds to a call straight to the server. */
async function added(contenders) {
  const { direct, ...others } = await alternate(contenders);
  report("A call straight to the server", direct, "µs");
  const figures = Object.entries(others).map(([name, times]) => [name, times.map((time, pass) => time - direct[pass])]);
  for (const [name, times] of figures) report(`${name} adds`, times, "µs");
  return Object.fromEntries(figures);
}

export default async function mcp() {
  const server = await startGatehouse();
  const input = { type: "object", properties: { message: { type: "string" } }, required: ["message"] };
  await server.publish({
    agent: "desk",
    limits: "off",
    breaker: "off",
    tools: { "demo/echo": { input, tier: "low" } },
  });
  const { key } = await server.runtimeKey(["desk"]);
  const env = { GATEHOUSE_URL: server.url, GATEHOUSE_KEY: key, GATEHOUSE_STATE: scratchFolder() };
  const gateway = (...options) => [
    node,
    cliFile,
    "mcp",
    "--agent",
    "desk",
    "--server",
    "demo",
    ...options,
    "--",
    ...echo,
  ];
  const direct = await overStdio(echo);

  heading("The MCP gateway on stdio, with decision, filters and spool: the median of calls made one at a time");
  const stdio = await added({
    direct,
    "A bare line relay": await overStdio([node, script("line-relay.js"), ...echo]),
    Gatehouse: await overStdio(gateway(), { env }),
    [NEWER]: await overStdio(gateway(), { env, isNewer: true }),
  });
  for (const name of ["Gatehouse", NEWER])
    report(`${name} ÷ the relay`, ratios(stdio[name], stdio["A bare line relay"]), "×", { atMost: 3 });

  heading("The MCP gateway on HTTP, before the same stdio server; the peers apply no policy");
  const start = async (words, { headers = {}, isNewer = false, ...options } = {}) => {
    const port = await freePort();
    await startPeer(words(String(port)), { port, ...options });
    return overHttp(port, { headers, isNewer });
  };
  const callers = join(scratchFolder(), "callers.json");
  const callerKey = randomUUID();
  writeFileSync(callers, JSON.stringify({ keys: [{ key: callerKey, tenant: "acme" }] }));
  const supergateway = [node, "--import", script("on-loopback.js"), peer("supergateway"), "--logLevel", "none"];
  const startGateway = (isNewer) =>
    start((port) => gateway("--listen", port, "--callers", callers), {
      env,
      isNewer,
      headers: { authorization: `Bearer ${callerKey}` },
    });
  const http = await added({
    direct,
    "A bare HTTP relay": await start((port) => [node, script("http-relay.js"), port, ...echo]),
    supergateway: await start((port) => [
      ...supergateway,
      "--stdio",
      echo.map((word) => `"${word}"`).join(" "),
      "--outputTransport",
      "streamableHttp",
      "--stateful",
      "--port",
      port,
    ]),
    "mcp-proxy": await start((port) => [node, peer("mcp-proxy"), "--host", "127.0.0.1", "--port", port, "--", ...echo]),
    Gatehouse: await startGateway(false),
    [NEWER]: await startGateway(true),
  });
  const better = http.supergateway.map((time, pass) => Math.min(time, http["mcp-proxy"][pass]));
  for (const name of ["Gatehouse", NEWER])
    report(`${name} ÷ the better peer`, ratios(http[name], better), "×", { atMost: 0.5 });
}
