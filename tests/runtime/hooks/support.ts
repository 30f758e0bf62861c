import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { parse } from "yaml";
import { CODING } from "@/lib/policy/templates/coding";
import { arrange, until } from "@/tests/runtime/support";
import { build, cliFile } from "@/tests/support/built";
import { isRunning } from "@/tests/support/processes";
import { temporaryFolder } from "@/tests/support/temporary-folder";

export const hookFolder = (state) => join(state, `gatehouse-key-hooks-${process.getuid()}`);

/** The ids of the background processes that are running on this state folder. */
export function servicesOf(state) {
  const sockets = readdirSync(state, { recursive: true }).map((file) => /(\d+)-\d+\.sock$/.exec(file)?.[1]);
  return sockets.filter(Boolean).map(Number).filter(isRunning);
}

export async function killServices(state) {
  const pids = servicesOf(state);
  for (const pid of pids) process.kill(pid, "SIGKILL");
  await until(() => !pids.some(isRunning));
}

/** Runs a program with only this environment. Text input is sent as it is, anything else as JSON. */
export function run([program, ...words], input, env) {
  let child;
  const ended = new Promise((resolve) => {
    child = execFile(program, words, { env }, (error, stdout, stderr) => {
      const answer = stdout.startsWith("{") ? JSON.parse(stdout) : undefined;
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr, answer });
    });
    child.stdin.on("error", () => {});
    if (input !== undefined) child.stdin.end(typeof input === "string" ? input : JSON.stringify(input));
  });
  return Object.assign(ended, { child });
}

/** Gives `hook(host, event)`, which runs the built command for the scene's agent. */
export async function hookFor(scene) {
  await build("runtime");
  onTestFinished(() => killServices(scene.state));
  const home = realpathSync(temporaryFolder());
  const settings = {
    HOME: home,
    GATEHOUSE_URL: scene.relay.url,
    GATEHOUSE_KEY: scene.key,
    GATEHOUSE_STATE: scene.state,
  };
  const hook = (host, event, { env = {}, words = [], cli = cliFile } = {}) =>
    run([process.execPath, cli, "hook", host, "--agent", scene.agent, ...words], event, { ...settings, ...env });
  return { hook, home };
}

export function writeFiles(root, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
}

/** A repository with secrets where projects really have them. Each holds the word `needle`, as the source does. */
export function makeProject(files = {}) {
  const root = realpathSync(temporaryFolder());
  execFileSync("git", ["init", "--quiet", root]);
  writeFiles(root, {
    ".gitignore": "node_modules/\n.env\ndist\n",
    ".env": "needle=hush\n",
    "node_modules/tls-kit/test/server.key": "needle hush\n",
    "src/app.ts": "const needle = 1;\n",
    ...files,
  });
  return root;
}

/** An agent under the coding template, in such a project. `claude(name, fields)` sends one of Claude Code's events. */
export async function arrangeCoding(api, { files = {}, policy = {} } = {}) {
  const { tests: _tests, ...template } = parse(CODING);
  const scene = await arrange(api, { ...template, ...policy });
  const { hook, home } = await hookFor(scene);
  const project = makeProject(files);
  const requestId = `prompt-of-${scene.agent}`;
  const base = { session_id: `session-of-${scene.agent}`, prompt_id: requestId, cwd: project };
  const claude = (hook_event_name, fields, options) =>
    hook("claude-code", { ...base, hook_event_name, ...fields }, options);
  const call = (tool_name, tool_input, options) =>
    claude("PreToolUse", { tool_name, tool_input, ...options?.fields }, options);
  const timeline = (count, id = requestId) =>
    until(async () => {
      const events = await scene.events(id);
      return events.length >= count && events;
    });
  return { ...scene, hook, home, project, base, claude, call, timeline };
}

export const reasonOf = ({ answer }) => answer?.hookSpecificOutput.permissionDecisionReason;
export const SILENT = { status: 0, stdout: "", stderr: "", answer: undefined };
