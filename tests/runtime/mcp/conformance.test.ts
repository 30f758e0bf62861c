import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { arrange } from "@/tests/runtime/support";
import { useApi } from "@/tests/support/api";
import { temporaryFolder } from "@/tests/support/temporary-folder";
import { jsonFile, LOW, listening, official } from "./support";

const api = useApi();
const GRANTED =
  `test_simple_text test_image_content test_audio_content test_embedded_resource test_multiple_content_types
  test_error_handling test_tool_with_logging test_tool_with_progress test_sampling test_elicitation
  test_elicitation_sep1034_defaults test_elicitation_sep1330_enums json_schema_2020_12_tool test_reconnection
  resources/read prompts/get sampling/createMessage elicitation/create`.split(/\s+/);

/** Each scenario's line of the summary, such as `✓ ping: 1 passed, 0 failed`, without its counts. */
function scenariosAt(url) {
  return new Promise((resolve) => {
    const args = [official("conformance"), "server", "--url", url, "--suite", "all"];
    execFile(process.execPath, args, { cwd: temporaryFolder() }, (_error, stdout) =>
      resolve(stdout.match(/^[✓✗] [\w-]+/gm)),
    );
  });
}

/** The conformance client can't send a key, so this adds one and changes nothing else. */
async function withKey(url, key) {
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${key}` };
    const sent = request(url, { method: incoming.method, headers }, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.pipe(outgoing);
    });
    outgoing.on("close", () => sent.destroy());
    incoming.pipe(sent).on("error", () => outgoing.destroy());
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}/mcp`;
}

test("the conformance scenarios pass directly, and through the gateway", { timeout: 120_000 }, async () => {
  const server = spawn(process.execPath, [join(import.meta.dirname, "conformance-server.js")], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void server.kill());
  const url = String((await once(server.stdout, "data"))[0]).trim();
  const scene = await arrange(api, { tools: Object.fromEntries(GRANTED.map((name) => [`s/${name}`, LOW])) });
  const gateway = await listening(scene, ["--config", jsonFile({ s: { url } })]);

  const [direct, through] = await Promise.all([
    scenariosAt(url),
    scenariosAt(await withKey(gateway.url, gateway.keys.acme)),
  ]);
  expect(direct.filter((line) => line.startsWith("✓"))).toHaveLength(32);
  expect(through).toEqual(direct);
});
