import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { CODING } from "@/lib/policy/templates/coding";
import { killServices, makeProject, writeFiles } from "@/tests/runtime/hooks/support";
import { useApi } from "@/tests/support/api";
import { build } from "@/tests/support/built";
import { blocksOf, commandsOf, filledIn } from "./manual";
import { openTerminal } from "./terminal";

const api = useApi();

/** The server stands in for npm's registry too, so that npm can reach nothing else. */
async function terminalWithNpm() {
  await build("package");
  return openTerminal({ GATEHOUSE_URL: api.url, npm_config_registry: api.url, npm_config_update_notifier: "false" });
}

test("the README's program runs under the README's policy, on the package that the server serves", async () => {
  await api.publish(blocksOf("README.md", "yaml")[0]);
  const { home, type } = await terminalWithNpm();
  writeFiles(home, { "package.json": "{}", "agent.mjs": blocksOf("README.md", "js")[0] });
  await type(commandsOf("sdk").join("\n"));
  const { stdout } = await type("node agent.mjs", { env: { GATEHOUSE_KEY: (await api.runtimeKey(["support"])).key } });
  expect(stdout).toBe("Refunded 12\n");
});

test("the installed hook says nothing of a source file, and blocks .env", async () => {
  await api.publish({ ...parse(CODING), agent: "coder" });
  const { key } = await api.runtimeKey(["coder"]);
  const { home, env, type } = await terminalWithNpm();
  onTestFinished(() => killServices(env.GATEHOUSE_STATE));
  const [lines] = blocksOf("docs/hooks.md", "sh");
  expect(commandsOf("hook").filter((line) => !lines.includes(line))).toEqual([]);
  const globally = { npm_config_prefix: join(home, "npm"), PATH: `${home}/npm/bin:${process.env.PATH}` };
  await type(filledIn(lines, { "gate_rk_…": key }), { env: globally });

  const { hooks } = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8"));
  const { command } = hooks.PreToolUse[0].hooks[0];
  expect(command).toContain(join(home, "npm"));
  const event = { hook_event_name: "PreToolUse", session_id: "a", cwd: makeProject(), tool_name: "Read" };
  const read = (file_path) => type(command, { input: JSON.stringify({ ...event, tool_input: { file_path } }) });
  expect(await read("src/app.ts")).toEqual({ stdout: "", stderr: "" });
  expect(JSON.parse((await read(".env")).stdout).hookSpecificOutput.permissionDecision).toBe("deny");
});
