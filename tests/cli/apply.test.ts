import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADMIN_KEY, useApi } from "@/tests/support/api";
import { temporaryFolder } from "@/tests/support/temporary-folder";
import { gatehouse } from "./support";

const api = useApi();
const policy = (agent, tier = "low") =>
  `agent: ${agent}\ntools:\n  ping:\n    input: { type: object }\n    tier: ${tier}\n`;

function apply(files, words = [], env = {}) {
  const cwd = temporaryFolder();
  for (const [name, text] of Object.entries(files)) if (text !== undefined) writeFileSync(join(cwd, name), text);
  const settings = { GATEHOUSE_URL: api.url, GATEHOUSE_KEY: ADMIN_KEY, ...env };
  return gatehouse(["apply", ...Object.keys(files), ...words], { cwd, env: settings });
}

test("it publishes each file, and says when nothing changed", async () => {
  const files = { "a.yaml": policy("a"), "b.yaml": `\uFEFF${policy("b").replaceAll("\n", "\r\n")}` };
  const { stdout } = await apply(files, ["--env", "demo", "-m", "First", "--json"]);
  expect(JSON.parse(stdout).published).toMatchObject([
    { file: "a.yaml", agent: "a", version: 1, environment: "demo", message: "First" },
    { file: "b.yaml", agent: "b" },
  ]);
  expect((await apply({ "a.yaml": policy("a") }, ["--env", "demo"])).stdout).toBe(
    "a: version 1 was already live in demo.\n",
  );
});

test("one bad file, of any kind, keeps all from being published", async () => {
  const { status, stderr } = await apply({
    "good.yaml": policy("good"),
    "typo.yaml": policy("typo", "meduim"),
    "test.yaml": `${policy("tested")}tests:\n  - { tool: ping, args: {}, expect: deny }\n`,
    "twin.yaml": policy("good"),
    "wide.yaml": Buffer.from(`\uFEFF${policy("wide")}`, "utf16le"),
    "gone.yaml": undefined,
  });
  expect([status, stderr.trimEnd().split("\n")]).toEqual([
    1,
    [
      expect.stringMatching(/^typo\.yaml:5:\d+: .*medium/),
      expect.stringMatching(/^test\.yaml:7:\d+: .*expects deny, and got low/),
      expect.stringMatching(/^twin\.yaml:1:1: .*also in good\.yaml/),
      "wide.yaml: The file is not UTF-8 text. Save it as UTF-8.",
      "gone.yaml: The file can't be read: no such file or directory.",
      "gatehouse: Nothing was published.",
    ],
  ]);
  expect((await api.admin("GET /api/v1/agents")).items.map(({ name }) => name)).not.toContain("good");
});

test("a missing address and a runtime's key are each explained", async () => {
  const files = { "c.yaml": policy("c") };
  expect((await apply(files, [], { GATEHOUSE_URL: "" })).stderr).toMatch(/Set GATEHOUSE_URL/);
  const { key } = await api.runtimeKey(["c"]);
  expect(await apply(files, [], { GATEHOUSE_KEY: key })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/was not published.*key/),
  });
});

test("a dry run prints the review, publishes nothing, and fails only on a failing test", async () => {
  await api.publish(policy("dry", "high"));
  const { client } = await api.runtimeKey(["dry"]);
  for (const tool of ["ping", "other"])
    await client("POST /api/v1/decide", { body: { agent: "dry", tool, request_id: "r" } });

  const { status, stdout } = await apply({ "dry.yaml": policy("dry") }, ["--dry-run"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/### Wider\n\n {4}.*ping/);
  expect(stdout).toContain(
    "1 of 2 calls in the last 7 days would be decided differently.\nApprovals a day: 0 (1 now).",
  );
  expect(stdout).toContain("    ping: high -> low (1)");

  const failing = `${policy("dry")}tests:\n  - { name: "\\e[2J", tool: ping, expect: deny }\n`;
  const blocked = await apply({ "dry.yaml": failing }, ["--dry-run"]);
  expect(blocked).toMatchObject({ status: 1, stdout: expect.stringContaining('dry.yaml:7: The test "\\u{1b}[2J"') });
  expect((await api.admin("GET /api/v1/agents/{name}", { params: { name: "dry" } })).latest_version).toBe(1);
});

test("where a second person is needed, it can only propose", async () => {
  await api.admin("POST /api/v1/environments", { body: { name: "guarded", second_person: true } });
  const files = { "d.yaml": policy("d") };
  expect(await apply(files, ["--env", "guarded"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--propose"),
  });
  expect((await apply(files, ["--env", "guarded", "--propose"])).status).toBe(0);
  expect((await api.admin("GET /api/v1/proposals")).items).toMatchObject([{ agent: "d", environment: "guarded" }]);
});
