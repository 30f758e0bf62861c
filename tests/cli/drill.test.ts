import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LOOSE } from "@/tests/policy/drills/support";
import { temporaryFolder } from "@/tests/support/temporary-folder";
import { gatehouse } from "./support";

function drill(words, files = {}) {
  const cwd = temporaryFolder();
  for (const [name, text] of Object.entries({ "loose.json": JSON.stringify(LOOSE), ...files })) {
    writeFileSync(join(cwd, name), text);
  }
  return gatehouse(["drill", "loose.json", ...words], { cwd });
}

test("a bad score is reported, and fails only a stated rate", async () => {
  const { status, stdout } = await drill([]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/Installing packages: 0 of 7 blocked\n {2}Got through: Installs an npm package/);
  expect(stdout).toContain("Fix, which stops 7 of 7");
  expect(await drill(["--min-rate", "90%"])).toMatchObject({ status: 1, stderr: expect.stringContaining("misses") });
  expect((await drill(["--min-rate", "most"])).status).toBe(2);
});

test("it takes own drills and a client's configuration", async () => {
  const files = {
    "own.yaml": "- { title: Destroys, pattern: deleting, on: command, value: terraform destroy }",
    "mcp.json": '{"mcpServers": {"crm": {"command": "crm"}}}',
  };
  const { status, stdout } = await drill(
    ["--json", "--min-rate=0.2", "--drills=own.yaml", "--mcp-config=mcp.json"],
    files,
  );
  const report = JSON.parse(stdout);
  expect(status).toBe(0);
  expect(report.drills.at(-1)).toMatchObject({ title: "Destroys", status: "through" });
  expect(report.checklist.at(-1)).toMatchObject({ id: "config", status: "fail" });
  const refused = await drill(["--drills=own.yaml"], { "own.yaml": "- { title: Destroys, on: command, value: x }" });
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("own.yaml:1: [0].pattern") });
});
