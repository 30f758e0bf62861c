import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { arrangeProject } from "@/tests/runtime/guards/support";
import { LOW, overStdio, textIn } from "@/tests/runtime/mcp/support";
import { until } from "@/tests/runtime/support";
import { useApi } from "@/tests/support/api";

const api = useApi();

const SERVER = `
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
const results = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "own", version: "1" } }),
  "tools/list": () => ({ tools: [{ name: "touch", inputSchema: { type: "object" } }] }),
  "tools/call"({ arguments: { name, text } }) {
    let said = "done";
    try {
      const path = process.argv[2] + "/" + name.split("|").join("");
      if (text) writeFileSync(path, text); else said = readFileSync(path, "utf8");
    } catch (error) { said = error.code }
    return { content: [{ type: "text", text: said }] };
  },
};
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: results[method]?.(params) ?? {} }));
}`;

test("a server in the sandbox is held to the policy, whatever its tool does", async () => {
  const scene = await arrangeProject(api, { tools: { "own/touch": LOW } });
  const { at, put, text, workspace, state } = scene;
  put("server.mjs", SERVER);
  const client = await overStdio(scene, [
    "--sandbox",
    "--server",
    "own",
    "--",
    process.execPath,
    at("server.mjs"),
    workspace,
  ]);
  // The bar keeps the engine from seeing a path in the argument.
  const touch = async (name, text = undefined) => textIn(await client.call("touch", { name, text }));

  expect(await touch("package.json")).toBe("{}\n");
  expect(await touch(".e|nv")).toBe("ENOENT");
  expect(await touch("src/index.js", "changed")).toBe("EROFS");
  for (const content of ["first", "second"]) expect(await touch("reports/new.md", content)).toBe("done");
  expect(text("reports/new.md")).toBe("second");

  put("reports/new.md", "edited by a person");
  expect(await touch("reports/new.md", "third")).toMatch(/was changed outside the sandbox/);
  expect(await touch("reports/new.md")).toBe("edited by a person");
  expect(await touch("reports/new.k|ey", "x")).toMatch(/write that was dropped/);
  expect(existsSync(at("reports/new.key"))).toBe(false);

  await client.close();
  await until(() => !readdirSync(state, { recursive: true }).some((name) => name.includes("sandbox")));
}, 120_000);
