import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { COMMANDS } from "@/lib/cli/commands";
import { version } from "@/package.json";
import { build, cliFile } from "@/tests/support/built";
import { gatehouse } from "./support";

test("it tells its version and its commands, and each command its usage", async () => {
  expect(await gatehouse(["--version"])).toEqual({ status: 0, stdout: `${version}\n`, stderr: "" });
  const { stdout: help } = await gatehouse([]);
  for (const name of Object.keys(COMMANDS)) {
    expect(help).toContain(`  ${name} `);
    expect(await gatehouse([name, "--help"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`Usage: gatehouse ${name}`),
    });
  }
});

test.each([
  [["aply"], 'Unknown command "aply". Did you mean "apply"?'],
  [["constructor"], 'Unknown command "constructor". See'],
  [["apply", "--mesage", "x"], 'Unknown option "--mesage". Did you mean "--message"?'],
  [["apply", "--env"], "argument missing"],
  [["check", "a.yaml", "-json"], 'Unknown option "-json". Did you mean "--json"?'],
  [["--json", "check", "a.yaml"], "Options go after the command."],
  [["apply", "a.yaml", "--env", "staging", "--env=production"], "Give --env once."],
  [["export-log", "--request", ""], "--request is empty."],
  [["decide", "a.yaml", "calls.jsonl"], "on standard input"],
  [["import", "a.json", "--agent", "my agent"], "--agent must be"],
  [["apply"], "Name at least one policy file."],
])("%j gets one line that says what is wrong", async (words, line) => {
  const { status, stdout, stderr } = await gatehouse(words);
  expect([status, stdout, stderr.trimEnd().split("\n")]).toEqual([2, "", [expect.stringContaining(line)]]);
});

test("a reader that leaves early is no error", async () => {
  await build("runtime");
  const child = spawn(process.execPath, [cliFile, "--help"]);
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, "close")])).toEqual(["", [0, null]]);
});

test("a reader that leaves early doesn't turn a failure into a success", async () => {
  await build("runtime");
  const child = spawn(process.execPath, [cliFile, "check", "-", "missing.yaml"]);
  child.stdout.destroy();
  child.stdin.end("agent: a");
  expect(await once(child, "close")).toEqual([1, null]);
});

test("a folder, an endless file and another format each get their cause", async () => {
  const { status, stderr } = await gatehouse(["check", "docs", "/dev/zero", "README.md"]);
  expect([status, ...stderr.trimEnd().split("\n")]).toEqual([
    1,
    "docs: The file can't be read: it is a folder.",
    "/dev/zero: The file can't be read: it is larger than 16 MB.",
    'README.md: This is not a Gatehouse policy. Make one from it with "gatehouse import".',
  ]);
});
