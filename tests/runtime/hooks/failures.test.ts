import { chmodSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Governor } from "@/lib/runtime/hooks/service/governor";
import { until } from "@/tests/runtime/support";
import { useApi } from "@/tests/support/api";
import { cliFile } from "@/tests/support/built";
import { isRunning } from "@/tests/support/processes";
import { temporaryFolder } from "@/tests/support/temporary-folder";
import { arrangeCoding, hookFolder, killServices, reasonOf, SILENT, servicesOf } from "./support";

const api = useApi();
const READ = ["Read", { file_path: "src/app.ts" }];
const blocked = (text) => ({ status: 2, stdout: "", stderr: expect.stringContaining(text) });

function copyOfBuild() {
  const folder = temporaryFolder();
  cpSync(dirname(cliFile), folder, { recursive: true, filter: (path) => !path.endsWith("/types") });
  return folder;
}

test("bad input blocks the call, and says why", async () => {
  const { hook, base } = await arrangeCoding(api);
  const event = { ...base, hook_event_name: "PreToolUse", tool_name: "Read", tool_input: READ[1] };
  for (const [host, input, text] of [
    ["claude-code", "", "one JSON object"],
    ["codex", '{"tool_name":', "one JSON object"],
    ["cursor", "[]", "one JSON object"],
    ["claude-code", {}, "no hook_event_name"],
    ["claude-code", { ...event, tool_input: "ls" }, "tool_input is not an object"],
    ["codex", { ...event, cwd: 5 }, "no cwd"],
    ["gemini", event, '"PreToolUse" is not an event'],
    ["copilot", event, "Name one of"],
  ]) {
    expect(await hook(host, input)).toMatchObject(blocked(text));
  }
  expect(await hook("claude-code", undefined, { words: ["--timeout", "1"] })).toMatchObject(
    blocked("no answer in time"),
  );
  expect(await hook("claude-code", `\uFEFF${JSON.stringify(event)}\r\n`)).toEqual(SILENT);
});

test("with no key, a person's token or no policy to go by, nothing runs, but the agent can still stop", async () => {
  const { call, claude, relay, state } = await arrangeCoding(api);
  expect(await call(...READ, { env: { GATEHOUSE_KEY: "" } })).toMatchObject(blocked("Set GATEHOUSE_KEY"));
  expect(await call(...READ, { env: { GATEHOUSE_KEY: "p".repeat(40) } })).toMatchObject(
    blocked("never a person's token"),
  );
  relay.cut();
  expect(await call(...READ)).toMatchObject(blocked("reach Gatehouse"));
  expect(await claude("Stop", {})).toMatchObject({ status: 0, stdout: "" });
  relay.down = false;
  expect(await call(...READ)).toEqual(SILENT);
  expect(
    reasonOf(
      await call(
        "Read",
        { file_path: join(hookFolder(state), "service.log") },
        { fields: { cwd: state, session_id: "b" } },
      ),
    ),
  ).toContain("gatehouse-key-");
  chmodSync(hookFolder(state), 0o755);
  expect(await call(...READ)).toMatchObject(blocked("only you can open"));
});

test("hooks that start at once share one process, at any depth of folder, and replace it when it is killed", async () => {
  const { call, state, timeline, pending, answer } = await arrangeCoding(api);
  const deep = join(state, "deep".repeat(40));
  mkdirSync(deep);
  const options = { env: { GATEHOUSE_STATE: deep } };
  const together = () => Promise.all([1, 2, 3].map(() => call(...READ, options)));
  expect(await together()).toEqual([SILENT, SILENT, SILENT]);
  await until(() => servicesOf(state).length === 1);
  await timeline(4);

  const waiting = call("Bash", { command: "git push" }, options);
  const request = await pending();
  await killServices(state);
  expect(await together()).toEqual([SILENT, SILENT, SILENT]);
  await answer(request, "approve");
  expect(reasonOf(await waiting)).toBe("Approved in Gatehouse.");
  await until(() => servicesOf(state).length === 1);
  const steps = async () => (await timeline(9)).filter(({ tool }) => tool === "Read").map(({ step }) => step);
  await expect.poll(steps).toHaveLength(6);
  expect(new Set(await steps()).size).toBe(6);

  const [pid] = servicesOf(state);
  rmSync(hookFolder(deep), { recursive: true });
  await until(() => !isRunning(pid));
});

test("another key or build gets its own process, and one that is stuck or broken blocks the call", async () => {
  const { call, state } = await arrangeCoding(api);
  expect(await call(...READ)).toEqual(SILENT);
  process.kill(servicesOf(state)[0], "SIGSTOP");
  expect(await call(...READ, { words: ["--timeout", "1"] })).toMatchObject(blocked("no answer in time"));

  const other = await arrangeCoding(api);
  expect(reasonOf(await call(...READ, { env: { GATEHOUSE_KEY: other.key } }))).toContain("may not act for the agent");
  const folder = copyOfBuild();
  const cli = join(folder, "cli.js");
  expect(await call(...READ, { cli })).toEqual(SILENT);
  writeFileSync(join(folder, "hook-service.js"), "throw new Error('broken');");
  expect(await call(...READ, { cli })).toMatchObject(blocked("keeps ending"));
});

test("the first call after a sleep is judged by what was published meanwhile", async () => {
  const { agent, key, relay, state, project, publish } = await arrangeCoding(api);
  // A long poll that a sleep has cut never answers.
  relay.intercept = ({ path }) => (/wait=[1-9]/.test(path) ? new Promise(() => {}) : undefined);
  const governor = new Governor(state, temporaryFolder());
  onTestFinished(() => governor.close());
  const event = { kind: "call", tool: READ[0], args: READ[1] };
  const request = {
    connection: { url: relay.url, key },
    agent,
    origin: { session: "s", cwd: project },
    context: {},
    event,
  };
  expect(await governor.handle(request)).toEqual({});
  await publish({ read: { low: ["docs/**"] } });
  expect(await governor.handle(request)).toEqual({});

  vi.setSystemTime(Date.now() + 10 * 60_000);
  onTestFinished(() => vi.useRealTimers());
  expect(await governor.handle(request)).toEqual({ refusal: expect.stringContaining("is denied") });
});
