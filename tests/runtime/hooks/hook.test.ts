import { expect, test } from "vitest";
import { SECRET, until } from "@/tests/runtime/support";
import { useApi } from "@/tests/support/api";
import { arrangeCoding, killServices, reasonOf, SILENT } from "./support";

const api = useApi();
const PUSH = { command: "git push origin main" };

test("a prompt is one timeline, with its calls, sub-agents and answer, also across a killed process", async () => {
  const { claude, call, timeline, project, home, state, spooled, relay } = await arrangeCoding(api);
  const tool = {
    tool_name: "Bash",
    tool_input: { command: "npm test", dangerouslyDisableSandbox: false },
    tool_use_id: "a",
  };
  const helper = { agent_id: "1", agent_type: "Explore" };
  expect(await claude("UserPromptSubmit", { prompt: "Fix the totals" })).toEqual(SILENT);
  relay.cut();
  expect(await claude("PreToolUse", tool)).toEqual(SILENT);
  await killServices(state);
  expect(spooled().filter((line) => JSON.stringify(line).includes("npm test"))).toHaveLength(1);
  relay.down = false;
  expect(await claude("PostToolUseFailure", { ...tool, error: "Exit code 3\n1 failed" })).toEqual(SILENT);
  await claude("SubagentStart", helper);
  const moved = { fields: { ...helper, cwd: `${project}/src` } };
  expect(await call("Read", { file_path: "../README.md" }, moved)).toEqual(SILENT);
  await claude("SubagentStop", { ...helper, last_assistant_message: "It is in app.ts." });
  expect(await claude("Stop", { last_assistant_message: "Fixed." })).toEqual(SILENT);
  expect(await call("Read", { file_path: "src/app.ts" })).toEqual(SILENT);

  const events = await timeline(8);
  expect(events).toMatchObject([
    { type: "input", text: "Fix the totals" },
    { type: "decision", tool: "Bash", tier: "low", context: { cwd: project, workspace: project, home } },
    { type: "result", status: "error", exit_code: 3, call_id: events[1].call_id },
    { type: "note", text: "Explore started." },
    { type: "decision", context: { subagent: "Explore", cwd: `${project}/src`, workspace: project } },
    { type: "note", text: "Explore finished. It is in app.ts." },
    { type: "output", text: "Fixed." },
    { type: "decision", outcome: "allow" },
  ]);
});

test("a wait that ends before the host's time-out, or that the host cuts short, leaves one request for the retry", async () => {
  const { call, claude, pending, pendingNow, answer } = await arrangeCoding(api);
  const cut = call("Bash", PUSH);
  const request = await pending();
  cut.child.kill("SIGKILL");
  await cut;
  const timedOut = await call("Bash", PUSH, { words: ["--timeout", "3"] });
  expect(reasonOf(timedOut) ?? timedOut.stderr).toContain("Make the same call again later.");
  expect(await pendingNow()).toMatchObject([{ id: request.id }]);

  await answer(request, "approve");
  const next = { prompt_id: `after-${request.id}` };
  await claude("UserPromptSubmit", { ...next, prompt: "It is approved, go on" });
  expect((await call("Bash", PUSH, { fields: next })).answer.hookSpecificOutput.permissionDecision).toBe("allow");
  const again = call("Bash", PUSH, { fields: next });
  await answer(await pending(), "reject", { justification: "Once is enough." });
  expect(reasonOf(await again)).toContain("Once is enough.");
});

test("changed arguments run where the host takes them, and are denied where it doesn't", async () => {
  const { call, hook, base, pending, answer } = await arrangeCoding(api);
  const search = { query: `why is ${SECRET} refused` };
  const { hookSpecificOutput: redacted } = (await call("WebSearch", search)).answer;
  expect(redacted).toMatchObject({ updatedInput: { query: expect.stringMatching(/^why is .* refused$/) } });
  expect(redacted).not.toHaveProperty("permissionDecision");
  const refused = await hook("codex", {
    ...base,
    hook_event_name: "PreToolUse",
    tool_name: "WebSearch",
    tool_input: search,
  });
  expect(reasonOf(refused)).toContain("A filter redacted the arguments");
  expect(JSON.stringify([redacted, refused])).not.toContain(SECRET);

  const tool_input = { ...PUSH, dir_path: "src" };
  const merged = hook("gemini", { ...base, hook_event_name: "BeforeTool", tool_name: "run_shell_command", tool_input });
  await answer(await pending(), "approve", { args: PUSH });
  expect((await merged).answer).toEqual({ decision: "deny", reason: expect.stringContaining("An approver changed") });
});

test("a built-in tool's result keeps its shape when it is filtered or withheld", async () => {
  const { claude } = await arrangeCoding(api);
  const after = async (stdout, options) => {
    const tool_response = { stdout, stderr: "", interrupted: false };
    const event = { tool_name: "Bash", tool_input: { command: "npm test" }, tool_response };
    return (await claude("PostToolUse", event, options)).answer?.hookSpecificOutput;
  };
  const nothing = { stdout: "", stderr: "", interrupted: false };
  expect(await after("ok")).toBeUndefined();
  expect((await after(`token ${SECRET}`)).updatedToolOutput).toEqual({
    ...nothing,
    stdout: expect.not.stringContaining(SECRET),
  });
  expect(await after("x".repeat(2e6))).toMatchObject({
    updatedToolOutput: nothing,
    additionalContext: expect.stringContaining("larger"),
  });
  expect(await after(SECRET, { env: { GATEHOUSE_KEY: "" } })).toMatchObject({ updatedToolOutput: nothing });
});

test("Gemini CLI gives no prompt an id, yet each has its own timeline", async () => {
  const { hook, base, agent } = await arrangeCoding(api);
  const read = { tool_name: "read_file", tool_input: { file_path: "src/app.ts", wait_for_previous: true } };
  for (const prompt of ["One", "Two"]) {
    await hook("gemini", { ...base, hook_event_name: "BeforeAgent", prompt });
    expect((await hook("gemini", { ...base, hook_event_name: "BeforeTool", ...read })).answer).toEqual({});
  }
  const events = await until(async () => {
    const { items } = await api.admin("GET /api/v1/events", { query: { agent } });
    const own = items.filter(({ request_id }) => request_id);
    return own.length >= 4 && own;
  });
  const ids = [...new Set(events.map(({ request_id }) => request_id))];
  expect(ids.map((id) => events.filter(({ request_id }) => request_id === id).length)).toEqual([2, 2]);
});

test("Cursor's two events for one command are judged once, and either alone is judged", async () => {
  const { hook, project, timeline, agent } = await arrangeCoding(api);
  const base = { conversation_id: "c", generation_id: agent, workspace_roots: [project] };
  const cursor = async (hook_event_name, fields, words) =>
    (await hook("cursor", { ...base, hook_event_name, ...fields }, { words })).answer;
  expect(await cursor("preToolUse", { tool_name: "Shell", tool_input: { command: "ls", cwd: "" } })).toEqual({});
  expect(await cursor("beforeShellExecution", { command: "ls", cwd: project })).toEqual({});
  expect(await cursor("beforeShellExecution", { command: "cat .env", cwd: "" })).toMatchObject({ permission: "deny" });
  const mcp = { tool_name: "MCP:wipe", tool_input: {} };
  expect(await cursor("preToolUse", mcp, ["--installed"])).toEqual({});
  expect(await cursor("preToolUse", mcp)).toMatchObject({ permission: "deny" });
  expect((await timeline(4, agent)).map(({ tier }) => tier)).toEqual([undefined, "low", "deny", "deny"]);
});
