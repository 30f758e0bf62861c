import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readConfig } from "@/lib/runtime/mcp/config";
import { readCallers } from "@/lib/runtime/mcp/http/callers";
import { refuseKey, secretsOf } from "@/lib/runtime/mcp/server-spec";
import { temporaryFolder } from "@/tests/support/temporary-folder";

const read = (value, variables = {}) =>
  readConfig(
    "/srv/app/.vscode/mcp.json",
    typeof value === "string" ? value : JSON.stringify(value, null, 1),
    variables,
  );
const servers = { files: { command: "npx", args: ["-y", "server"] } };
const variable = (inside) => `\${${inside}}`;

test.for([{ mcpServers: servers }, { servers, inputs: [] }, { mcp: { servers } }, servers])("reads %j", (file) => {
  expect(read(file)).toMatchObject([{ name: "files", command: "npx", args: ["-y", "server"], env: {} }]);
});

test("comments, a last comma, variables, numbers and switched-off servers", () => {
  const text = `\uFEFF{ "servers": { // ours\r
    "My Files": { "command": "node", "args": ["${variable("workspaceFolder")}", 80], "env": { "A": "${variable("env:A")}", "B": "${variable("B:-b")}" } },\r
    "off": { "command": "${variable("UNSET")}", "disabled": true },
    "remote": { "url": "https://mcp.example/${variable("PATH_KEY")}", "headers": { "Authorization": "Bearer ${variable("T")}", "X": "${variable("X:-")}" } },
  } }`;
  const specs = read(text, { A: "a", T: "the token", PATH_KEY: "in-the-path" });
  expect(specs).toMatchObject([
    { name: "My-Files", args: ["/srv/app", "80"], env: { A: "a", B: "b" } },
    { name: "remote", url: "https://mcp.example/in-the-path" },
  ]);
  expect(specs[1].headers).toEqual({ Authorization: "Bearer the token" });
  expect(secretsOf(specs[1])).toEqual(["Bearer the token", "the token", "in-the-path"]);
});

test.for([
  ["{ nonsense", /mcp\.json:1: This can't be read as JSON/],
  ["", /is empty/],
  [{ a: { url: "https://mcp.example", headers: { A: "Bearer\u00a0t" } } }, /plain ASCII/],
  [{}, /lists no server/],
  [{ a: {} }, /:2: The server .a. has neither/],
  [{ a: { command: "x", url: "https://mcp.example" } }, /has both/],
  [{ a: { url: "mcp.example" } }, /starts with http/],
  [{ a: { command: "x", args: "-y" } }, /:4: a\.args: .*array/],
  [{ a: { command: "x", env: { T: variable("T") } } }, /:5: \$\{T\} has no value/],
  [{ a: { command: variable("input:path") } }, /Only an editor/],
  [{ a_b: { command: "x" }, a__b: { command: "y" } }, /Two servers would be named a_b/],
  [{ mcpServers: servers, servers }, /both mcpServers and servers/],
])("refuses %j", ([file, message]) => {
  expect(() => read(file)).toThrow(message);
});

test("an envFile may have a byte-order mark, and is refused as PowerShell saves it", () => {
  const envFile = join(temporaryFolder(), ".env");
  const savedAs = (encoding) => {
    writeFileSync(envFile, "\uFEFFNAME=café\r\n", encoding);
    return read({ a: { command: "x", envFile } })[0].env;
  };
  expect(savedAs("utf8")).toEqual({ NAME: "café" });
  expect(() => savedAs("utf16le")).toThrow(/Save .*\.env as UTF-8/);
});

test("no server is given the runtime's key, under any name", () => {
  const [spec] = read({ a: { command: "x", env: { OTHER: variable("GATEHOUSE_KEY") } } }, { GATEHOUSE_KEY: "the-key" });
  expect(() => refuseKey(spec, "the-key")).toThrow(/would be given GATEHOUSE_KEY/);
});

test.for([
  [{}, /lets nobody in/],
  [{ keys: [{ key: "short" }] }, /24 or more/],
  [{ keys: [{ key: "k".repeat(24), tennant: "acme" }] }, /tennant/],
  [
    {
      keys: [
        { key: "k".repeat(24), tenant: "a" },
        { key: "k".repeat(24), tenant: "b" },
      ],
    },
    /same key/,
  ],
  [{ tokens: { issuer: "i", audience: "a", jwks_uri: "http://id.example/keys" } }, /https/],
])("refuses the callers %j", ([file, message]) => {
  expect(() => readCallers("callers.json", JSON.stringify(file), {})).toThrow(message);
});

const folder = `${process.env.GATEHOUSE_CORPUS}/mcp-configs`;

test.skipIf(!existsSync(folder))("reads real files", () => {
  const counts = readdirSync(folder).map((name) => {
    const text = readFileSync(join(folder, name), "utf8");
    const variables = Object.fromEntries(
      [...text.matchAll(/\$\{([A-Z_]+)\}/g)].map(([, key]) => [key, "https://value.example"]),
    );
    return readConfig(name, text, variables).length;
  });
  expect(counts).toEqual([1, 5, 1, 1, 1, 2, 10]);
});
