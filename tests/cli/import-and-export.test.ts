import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADMIN_KEY, useApi } from "@/tests/support/api";
import { temporaryFolder } from "@/tests/support/temporary-folder";
import { gatehouse } from "./support";

const api = useApi();

function folderWith(files) {
  const cwd = temporaryFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return cwd;
}

test("import prints the policy and its notes apart, and check lints the result", async () => {
  const cwd = folderWith({ "settings.json": '{"permissions": {"allow": [\n"Bash(python3:*)",\n"Bash(done)"]}}' });
  const { status, stdout, stderr } = await gatehouse(["import", "settings.json", "--agent", "coder"], { cwd });
  expect(status).toBe(0);
  expect(stderr).toContain('settings.json:3: "Bash(done)" is left out');
  writeFileSync(join(cwd, "policy.yaml"), stdout);
  expect(await gatehouse(["check", "policy.yaml"], { cwd })).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^policy\.yaml:\d+:\d+: warning: "python3 \*" lets the agent run any code/),
  });
});

test("import prints no policy when any file is ambiguous", async () => {
  const cwd = folderWith({ "AGENTS.md": "Be brief.", "SKILL.md": "---\nallowed-tools: Bash(git\n---\n" });
  expect(await gatehouse(["import", "AGENTS.md", "SKILL.md"], { cwd })).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/^SKILL\.md:2: A parenthesis/),
  });
});

test("a live policy is exported, replaces nothing unasked, and imports as it was", async () => {
  const source = "# Ours\nagent: a\ninstructions: Be brief.\nskills: { ../greet: Say hello. }\n";
  await api.admin("POST /api/v1/policies", { body: { source } });
  const options = { cwd: temporaryFolder(), env: { GATEHOUSE_URL: api.url, GATEHOUSE_KEY: ADMIN_KEY } };
  const { files } = JSON.parse((await gatehouse(["export", "--agent", "a", "--to", "out", "--json"], options)).stdout);
  expect(files).toEqual(["out/policy.yaml", "out/AGENTS.md", "out/skills/%2E.%2Fgreet/SKILL.md"]);
  expect((await gatehouse(["import", ...files], options)).stdout).toBe(source);

  writeFileSync(join(options.cwd, "out/AGENTS.md"), "Mine");
  expect((await gatehouse(["export", "out/policy.yaml", "--to", "out"], options)).stderr).toContain("--force");
  expect(readFileSync(join(options.cwd, "out/AGENTS.md"), "utf8")).toBe("Mine");
});
