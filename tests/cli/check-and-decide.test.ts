import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { build, cliFile, root } from "@/tests/support/built";
import { temporaryFolder } from "@/tests/support/temporary-folder";

const POLICY = `agent: support
tools:
  ping: { tier: low }
tests:
  - { name: pings freely, tool: ping, expect: low }
`;

beforeAll(() => build("runtime"));

function saved(source) {
  const file = join(temporaryFolder(), "policy.yaml");
  writeFileSync(file, source);
  return file;
}

function gatehouse(args, input = "") {
  return spawnSync(process.execPath, [cliFile, ...args], {
    cwd: root,
    input,
    encoding: "utf8",
  });
}

test("check reports on every file, with lines, and fails if any does", () => {
  const [good, misspelt, failing] = [
    POLICY,
    POLICY.replace("tier", "teir"),
    POLICY.replace("tier: low", "tier: high"),
  ].map(saved);
  const { status, stdout, stderr } = gatehouse(["check", misspelt, failing, "missing.yaml", good]);
  expect(status).toBe(1);
  expect(stdout).toBe(`${good}: valid, and its test passes.\n`);
  expect(stderr).toContain(`${misspelt}:3:11: "teir" is not a key of tools.ping. Did you mean "tier"?`);
  expect(stderr).toContain(`${failing}:5:5: The test "pings freely" expects low, and got high.`);
  expect(stderr).toContain("missing.yaml: The file can't be read");
});

test("check --json succeeds on a good file", () => {
  const { status, stdout } = gatehouse(["check", saved(POLICY), "--json"]);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, files: [{ agent: "support", tests: [{ passed: true }] }] });
});

test("decide answers each call in order, and denies a line that isn't one", () => {
  const long = JSON.stringify({ tool: "ping", context: { note: "é\u2028".repeat(100_000) } });
  const input = `\uFEFF{"tool":"ping"}\r\n\r\n{oops\nnull\n${long}\n{"tool":"ping","arguments":{"a":1}}\n{"tool":"wire"}`;
  const { status, stdout } = gatehouse(["decide", saved(POLICY)], input);
  const decisions = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(status).toBe(0);
  expect(decisions.map(({ outcome }) => outcome)).toEqual(["allow", "deny", "deny", "allow", "deny", "deny"]);
  expect(decisions[1].reason).toContain("Line 3 is not JSON");
});
