import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { takeModel } from "@/lib/runtime/loop/model";
import { runTask } from "@/lib/runtime/loop/run-task";
import { gatehouse as cli } from "@/tests/cli/support";
import { arrange } from "@/tests/runtime/support";
import { useApi } from "@/tests/support/api";
import { startReceiver } from "@/tests/support/receivers";
import { calling, MODEL_KEY, startScriptedModel } from "@/tests/support/scripted-model";
import { temporaryFolder } from "@/tests/support/temporary-folder";

const api = useApi();
const LOW = { tier: "low" };
const POLICY = {
  instructions: "Keep the notes tidy.",
  skills: { tidying: "Read before you write." },
  tools: { read_file: LOW, write_file: LOW, run_command: LOW },
  read: { low: ["**"], deny: ["**/.env"] },
  write: { low: ["notes/**"], medium: ["drafts/**"] },
};

async function prepare(protocol, turns, policy = {}) {
  const world = await arrange(api, { ...POLICY, ...policy });
  const workspace = realpathSync(temporaryFolder());
  const scripted = await startScriptedModel(protocol, turns);
  onTestFinished(scripted.close);
  async function run(options = {}) {
    const gatehouse = await world.open();
    const result = await runTask(gatehouse, {
      agent: world.agent,
      input: "Tidy up",
      context: { workspace },
      model: takeModel("scripted", undefined, { ...scripted.env }),
      maxTurns: 10,
      signal: new AbortController().signal,
      tell() {},
      ...options,
    });
    await gatehouse.flush();
    return { result, events: await world.events(result.request_id) };
  }
  const env = {
    ...scripted.env,
    PATH: process.env.PATH,
    GATEHOUSE_URL: api.url,
    GATEHOUSE_KEY: world.key,
    GATEHOUSE_STATE: world.state,
  };
  const command = (words, more = {}) =>
    cli(["run", "--agent", world.agent, ...words], { env: { ...env, ...more }, cwd: workspace });
  return { world, workspace, seen: scripted.seen, run, command };
}

describe.each(["openai", "anthropic"])("over the %s protocol", (protocol) => {
  test("it briefs the model, logs its plan, steps and tokens, and ends as review_required", async () => {
    const steps = [{ tool: "write_file", reason: "Save it" }];
    const { run, seen, workspace } = await prepare(protocol, [
      calling("plan", { steps }),
      calling("write_file", { path: "notes/a.md", content: "Tidy" }, "Now I save it."),
      { text: "All tidy." },
    ]);
    const { result, events } = await run();

    const file = join(workspace, "notes/a.md");
    expect(result).toMatchObject({ status: "review_required", output: "All tidy.", artifacts: [file], tokens: 360 });
    expect(readFileSync(file, "utf8")).toBe("Tidy");
    expect(seen[0]).toMatchObject({
      key: MODEL_KEY,
      tools: ["plan", "stop_for_permission", "read_file", "write_file", "run_command"],
    });
    for (const part of ["Keep the notes tidy.", "Read before you write.", '"notes/**"', result.request_id]) {
      expect(seen[0].system).toContain(part);
    }
    const of = (wanted) => events.filter(({ type }) => type === wanted);
    expect(of("plan")).toMatchObject([{ steps }]);
    expect(of("decision")).toMatchObject([{ outcome: "allow", agent_reason: "Now I save it." }]);
    expect(of("note").flatMap(({ tokens }) => tokens ?? [])).toEqual([120, 120, 120]);
    expect(of("output")).toMatchObject([{ status: "review_required", text: "All tidy." }]);
  });

  test("an endpoint's error is named without the key that it quotes, and leaves nothing to review", async () => {
    const error = { type: "error", error: { type: "authentication_error", message: `Bad key ${MODEL_KEY}` } };
    const { run } = await prepare(protocol, [(_, response) => void response.writeHead(401).end(JSON.stringify(error))]);
    const { result, events } = await run();
    expect(result).toMatchObject({ status: "error", error: "The model failed (HTTP 401): Bad key [model key]" });
    expect(events.at(-1)).toMatchObject({ type: "output", status: "error" });
  });

  test("a call in an answer that was cut off does not run", async () => {
    const { run, workspace } = await prepare(protocol, [
      { ...calling("write_file", { path: "notes/a.md", content: "Ha" }), isCut: true },
    ]);
    expect((await run()).result.error).toContain("cut off");
    expect(existsSync(join(workspace, "notes"))).toBe(false);
  });
});

test("a redirect is not followed with the key", async () => {
  const elsewhere = await startReceiver();
  onTestFinished(elsewhere.close);
  const { run } = await prepare("anthropic", [
    (_, response) => void response.writeHead(307, { location: elsewhere.url }).end(),
  ]);
  expect((await run()).result.error).toContain("HTTP 307");
  expect(elsewhere.connections).toBe(0);
});

test("a model that states no plan, makes up tools and sends nonsense is judged all the same", async () => {
  const calls = [
    { name: "constructor", input: {} },
    { name: "get_order", input: { order: "A1" } },
    { name: "read_file", input: "notes" },
  ];
  const { result, events } = await (await prepare("openai", [{ calls }, { text: "I give up." }])).run();
  const names = calls.map(({ name }) => name);
  expect(result.refused.map(({ tool }) => tool)).toEqual(names);
  expect(events.find(({ type }) => type === "plan").steps.map(({ tool }) => tool)).toEqual(names);
  expect(events.filter(({ outcome }) => outcome === "deny").map(({ tool }) => tool)).toEqual(names);
});

test.each([
  [
    "the same refusal",
    calling("read_file", { path: ".env" }),
    {},
    3,
    { lacks: expect.stringMatching(/refused 3 times.*\.env/) },
  ],
  [
    "the token limit",
    calling("read_file", { path: "a" }),
    { limits: { tokens_per_task: 200 } },
    2,
    { lacks: expect.stringContaining("200 tokens") },
  ],
  ["the turns", calling("read_file", { path: "a" }), {}, 10, { error: expect.stringContaining("10 turns") }],
])("a model that never ends is stopped by %s", async (_name, turn, policy, turns, ending) => {
  const { run, seen } = await prepare("openai", [turn], policy);
  expect((await run()).result).toMatchObject({ status: "review_required", ...ending });
  expect(seen).toHaveLength(turns);
});

test("it waits for an approver, and withdraws its request when it is interrupted", async () => {
  const write = (path) => calling("write_file", { path, content: "Draft" });
  const { run, world, workspace } = await prepare("openai", [write("drafts/a.md"), write("drafts/b.md")]);
  const interruption = new AbortController();
  const running = run({ signal: interruption.signal });
  await world.answer(await world.pending(), "approve");
  await world.pending();
  interruption.abort();
  const artifacts = [join(workspace, "drafts/a.md")];
  expect((await running).result).toMatchObject({
    status: "review_required",
    error: "The run was interrupted.",
    artifacts,
  });
  expect(await world.pendingNow()).toEqual([]);
});

test("the command says what it lacks, as plain text, and the key reaches no tool, model or log", async () => {
  const policy = { commands: { low: ["printenv"] }, sandbox: { env: ["OPENAI_API_KEY", "COPY", "HARMLESS"] } };
  const { command, seen, world, workspace } = await prepare(
    "openai",
    [
      calling("run_command", { command: "printenv" }),
      calling("read_file", { path: "left-about.txt" }),
      calling("write_file", { path: "notes/key.md", content: MODEL_KEY }, `It is ${MODEL_KEY}`),
      calling("stop_for_permission", { permission: "To write src/\u001b[2J." }),
    ],
    policy,
  );
  writeFileSync(join(workspace, "left-about.txt"), `See ${MODEL_KEY}`);
  const ran = await command(["--request-id", world.agent, `Use ${MODEL_KEY}`], { COPY: MODEL_KEY, HARMLESS: "yes" });

  expect(ran.status, ran.stderr).toBe(3);
  expect(ran.stdout).toContain("It lacks this permission: To write src/\uFFFD[2J.");
  expect(ran.stdout).toContain("Status: review_required");
  const { results } = seen.at(-1);
  expect(results[0]).toContain("HARMLESS=yes");
  expect(results[0]).not.toMatch(/OPENAI_API_KEY|COPY/);
  const written = readFileSync(join(workspace, "notes/key.md"), "utf8");
  expect(JSON.stringify([ran, results, written, await world.events(world.agent)])).not.toContain(MODEL_KEY);
});

test.each([
  [{}, undefined, /Set OPENAI_API_KEY or ANTHROPIC_API_KEY/],
  [{ OPENAI_API_KEY: "a", ANTHROPIC_API_KEY: "b" }, undefined, /Choose with --provider/],
  [{ OPENAI_API_KEY: "a" }, "anthropic", /Set ANTHROPIC_API_KEY/],
  [{ OPENAI_API_KEY: "a" }, "other", /must be openai or anthropic/],
  [{ OPENAI_BASE_URL: "localhost:8080" }, undefined, /OPENAI_BASE_URL must be an address/],
  [{ OPENAI_API_KEY: "two\nlines" }, undefined, /holds a character/],
])("settings %j with provider %s are refused by name", (env, provider, message) => {
  expect(() => takeModel("m", provider, env)).toThrow(message);
});
