import { existsSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { useApi } from "@/tests/support/api";
import { arrangeCoding, run, writeFiles } from "./support";

const api = useApi();
const THEIRS = { type: "command", command: "./format.sh" };

test.each([
  ["claude-code", ".claude/settings.json", "PreToolUse", { timeout: 600, onFailure: "block" }],
  ["codex", ".codex/hooks.json", "PreToolUse", { timeout: 600 }],
  ["gemini", ".gemini/settings.json", "BeforeTool", { timeout: 600_000 }],
  ["cursor", ".cursor/hooks.json", "preToolUse", { timeout: 600, failClosed: true }],
])(
  "%s: installing keeps the user's settings, works with no environment, and is undone",
  async (host, name, event, fields) => {
    const { hook, home, key, base, project } = await arrangeCoding(api);
    const theirs = {
      version: 1,
      theme: "dark",
      hooks: { [event]: [host === "cursor" ? THEIRS : { hooks: [THEIRS] }] },
    };
    writeFiles(home, { [name]: `\uFEFF// Mine\n${JSON.stringify(theirs, null, "\t")}\n` });
    const text = () => readFileSync(join(home, name), "utf8");
    const setUp = async (...words) => (await hook(host, "", { words: [...words, "--json"] })).answer;

    await setUp("--install", "--timeout", "99");
    const { key_file } = await setUp("--install", "--context", "team=it's $ours");
    const installed = text();
    expect(await setUp("--install", "--context", "team=it's $ours")).toMatchObject({ changed: false });
    expect([text(), installed.includes(key), statSync(key_file).mode & 0o777]).toEqual([installed, false, 0o600]);
    const [first, entry, extra] = parse(installed).hooks[event];
    const ours = entry.hooks?.[0] ?? entry;
    expect([first, ours, extra]).toEqual([theirs.hooks[event][0], expect.objectContaining(fields), undefined]);

    const call = { tool_name: "read_file", tool_input: { file_path: ".env" }, hook_event_name: event };
    const payload = { ...base, ...call, conversation_id: "c", workspace_roots: [project] };
    const asHost = (command) =>
      run(["/bin/sh", "-c", command], payload, { HOME: home, GATEHOUSE_KEY: "a-person's-token" });
    expect(await asHost(ours.command)).toMatchObject({ status: 0, stdout: expect.stringContaining("is denied") });
    expect(await asHost(ours.command.replace("cli.js", "gone.js"))).toMatchObject({ status: 2 });

    await setUp("--uninstall");
    expect([parse(text()), text().startsWith("// Mine\n"), existsSync(key_file)]).toEqual([theirs, true, false]);
  },
);

test("settings that can't be merged, or a key that won't work, change nothing; a link stays a link", async () => {
  const { hook, home } = await arrangeCoding(api);
  const file = join(home, "dotfiles.json");
  writeFiles(home, { ".claude/other": "" });
  symlinkSync(file, join(home, ".claude/settings.json"));
  const install = (env) => hook("claude-code", "", { words: ["--install"], env });
  for (const [text, complaint, env] of [
    ['{\n"a": 1\n"b": 2}', "not valid JSON, at line 3"],
    ['{"hooks": {"Stop": {}}}', "hooks.Stop is not a list"],
    ['{"disableAllHooks": true}', "switches all hooks off"],
    ["{}", "never a person's token", { GATEHOUSE_KEY: "p".repeat(40) }],
  ]) {
    writeFiles(home, { "dotfiles.json": text });
    expect(await install(env)).toMatchObject({ status: 2, stderr: expect.stringContaining(complaint) });
    expect(readFileSync(file, "utf8")).toBe(text);
  }
  await install();
  expect(lstatSync(join(home, ".claude/settings.json")).isSymbolicLink()).toBe(true);
  expect(JSON.parse(readFileSync(file, "utf8")).hooks.Stop).toHaveLength(1);
});

test("managed settings name no key and no folder of this user's", async () => {
  const { hook, agent, key, state } = await arrangeCoding(api);
  const { answer, stdout } = await hook("claude-code", "", { words: ["--managed", "--program", "/opt/bin/gatehouse"] });
  const command = `/opt/bin/gatehouse hook claude-code --installed --agent=${agent} --timeout=600`;
  expect(answer).toMatchObject({ allowManagedHooksOnly: true, hooks: { Stop: [{ hooks: [{ command }] }] } });
  expect([stdout.includes(key), stdout.includes(state)]).toEqual([false, false]);
});
