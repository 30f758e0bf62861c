import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { Agent, tool as openAiTool } from "@openai/agents";
import { tool as aiTool, generateText, jsonSchema } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createAgent, FakeToolCallingModel } from "langchain";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse, stringify } from "yaml";
import { COMMANDS } from "@/lib/cli/commands";
import { formatProblem, readPolicy, runPolicyTests } from "@/lib/policy";
import { ownDrill } from "@/lib/policy/drills/drill";
import * as sdk from "@/lib/runtime";
import { arrangeProject } from "@/tests/runtime/guards/support";
import { arrange } from "@/tests/runtime/support";
import { ADMIN_KEY, useApi } from "@/tests/support/api";
import { build, cliFile } from "@/tests/support/built";
import { temporaryFolder } from "@/tests/support/temporary-folder";

const api = useApi();
const pages = ["README.md", ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []))];
const textOf = (page) => readFileSync(page, "utf8");
const blocksOf = (page, language) =>
  [...textOf(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, code]) => code);

test("every policy and drill in the manual is valid, and the policies pass their own tests", async () => {
  // A fragment is read as part of a policy that has the tool which fragments speak of.
  const refund = {
    input: { type: "object", properties: { amount: { type: "number" } }, required: ["amount"] },
    tier: "low",
  };
  const examples = pages.flatMap((page) => blocksOf(page, "yaml").map((code) => [page, parse(code)]));
  const faults = examples.flatMap(([page, example]) => {
    if (Array.isArray(example)) return example.flatMap((drill) => ownDrill.safeParse(drill).error?.message ?? []);
    const { policy, problems = [] } = readPolicy({ agent: "example", tools: { "crm/refund": refund }, ...example });
    const failed = policy ? runPolicyTests(policy).filter(({ passed }) => !passed) : [];
    return [
      ...problems.map((problem) => formatProblem(problem, page)),
      ...failed.map(({ name }) => `${page}: ${name}`),
    ];
  });
  expect(examples.length).toBeGreaterThan(10);
  expect(faults).toEqual([]);
});

test("every link in the manual leads to a file, and to a heading in it", () => {
  const anchorsOf = (page) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("the README's program runs under the README's policy", { timeout: 120_000 }, async () => {
  const scene = await arrange(api);
  await api.publish(blocksOf("README.md", "yaml")[0]);
  const { key } = await api.runtimeKey(["support"]);
  const code = blocksOf("README.md", "js")[0].replace('import { connect } from "gatehouse";', "");
  const { lines, exited } = await scene.program(code, { GATEHOUSE_KEY: key });
  expect([await exited, lines]).toEqual([0, ["Refunded 12"]]);
});

test("every command and option that the manual names exists", async () => {
  const optionsOf = {};
  for (const [name, { load }] of Object.entries(COMMANDS))
    optionsOf[name] = Object.entries((await load()).default.options).flatMap(([long, { short }]) => [
      `--${long}`,
      `-${short}`,
      "--help",
    ]);
  // "gatehouse approval" is the start of a passkey's challenge.
  const lines = pages.flatMap((page) => [
    ...textOf(page).matchAll(/(?:^|[`|] ?)gatehouse (?!approval`)([a-z-]+)([^`|#\n]*)/gm),
  ]);
  const unknown = lines.flatMap(([line, name, rest]) => {
    const options = rest.split(" -- ")[0].match(/(?<= )--?[a-z][a-z-]*/g) ?? [];
    return optionsOf[name] && options.every((option) => optionsOf[name].includes(option)) ? [] : line;
  });
  expect(lines.length).toBeGreaterThan(30);
  expect(unknown).toEqual([]);

  // An option that stands by itself may be the server's.
  const known = new Set([...Object.values(optionsOf).flat(), ...textOf("lib/server/main.ts").match(/--[a-z-]+/g)]);
  const alone = pages.flatMap((page) =>
    [...textOf(page).matchAll(/`(--[a-z-]+)(?: [^`]*)?`/g)].map(([, name]) => name),
  );
  expect(alone.filter((name) => !known.has(name))).toEqual([]);
});

/** These need a host, a model, a sandbox or an id from an earlier run, and have tests of their own. */
const NEEDS_MORE = /^gatehouse (?:mcp|hook|exec|run) |WRITE_ID|REQUEST_ID/;

test("the manual's commands run as they are written", { timeout: 120_000 }, async () => {
  await build("runtime");
  const folder = temporaryFolder();
  const support = parse(blocksOf("docs/policy.md", "yaml")[0]);
  support.tools["crm/get_order"] = { tier: "low", returns: ["id"] };
  const comment = { type: "object", properties: { owner: { type: "string" } }, required: ["owner"] };
  const tools = [{ name: "add_issue_comment", inputSchema: comment }];
  const files = {
    "support.yaml": stringify(support),
    "policies/support.yaml": stringify({ ...support, description: "Changed" }),
    "ours.yaml": blocksOf("docs/drills.md", "yaml")[0],
    ".mcp.json": blocksOf("docs/mcp.md", "json")[0],
    "answer.txt": "It ships tomorrow.",
    "result.json": '{"id": 1}',
    "AGENTS.md": "Keep commits small.",
    ".claude/settings.json": '{"permissions": {"allow": ["Bash(git log:*)"]}}',
    "github.json": JSON.stringify({ tools }),
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  await api.publish(support);
  await api.publish({ agent: "coder", tools: { "github/add_issue_comment": { input: comment, tier: "deny" } } });
  const { key, client } = await api.runtimeKey(["support"]);
  const call = { agent: "support", tool: "read_file", args: { path: "a" }, request_id: "req-1042" };
  await client("POST /api/v1/decide", { body: call });

  const run = (line) =>
    promisify(execFile)("bash", ["--norc", "-eo", "pipefail", "-c", `gatehouse() { "$NODE" "$CLI" "$@"; }\n${line}`], {
      cwd: folder,
      env: {
        PATH: process.env.PATH,
        NODE: process.execPath,
        CLI: cliFile,
        GATEHOUSE_URL: api.url,
        GATEHOUSE_KEY: line.includes("rollback") ? key : ADMIN_KEY,
        GATEHOUSE_STATE: join(folder, "state"),
      },
    });
  const lines = pages
    .flatMap((page) => blocksOf(page, "sh"))
    .flatMap((block) => block.match(/^(?:curl [^']*'[^']*'|(?:echo .*\| )?gatehouse .*)/gm) ?? [])
    .filter((line) => !NEEDS_MORE.test(line));
  expect(lines.length).toBeGreaterThan(15);
  for (const line of lines) {
    // Each page stands alone: one's export must not be in another's way, and a log is exported after its checkpoint.
    const before = line.includes(" log.jsonl") ? "gatehouse export-log -o log.jsonl\n" : "rm -rf agents\n";
    await run(
      before + line.replace("FINGERPRINT", api.services.signer.fingerprint).replace(/^curl/, "curl --fail-with-body"),
    );
  }
});

/** Runs an example with the names that it imports from the SDK, and those that it takes for granted. */
function runExample(code, given, result = "undefined") {
  const imported = /^import \{ (.*) \} from "gatehouse";/m.exec(code)?.[1].split(", ") ?? [];
  expect(Object.keys(sdk)).toEqual(expect.arrayContaining(imported));
  const scope = { ...Object.fromEntries(imported.map((name) => [name, Reflect.get(sdk, name)])), ...given };
  const body = `return (async () => { ${code.replace(/^import .*/m, "")}\nreturn ${result}; })()`;
  return new Function(...Object.keys(scope), body)(...Object.values(scope));
}

async function actAsSupport() {
  await api.publish(blocksOf("docs/policy.md", "yaml")[0]);
  vi.stubEnv("GATEHOUSE_URL", api.url);
  vi.stubEnv("GATEHOUSE_KEY", (await api.runtimeKey(["support"])).key);
  vi.stubEnv("GATEHOUSE_STATE", temporaryFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
}

test("the SDK's examples refund, hand back a refusal, and resume after an approval", async () => {
  await actAsSupport();
  const [program, waiting] = blocksOf("docs/sdk.md", "ts");
  const given = {
    user: "ana",
    question: "Refund it",
    reason: "Lost",
    answer: undefined,
    crm: { refund: () => "Refunded" },
  };
  const outputFor = (tenant) => runExample(program, { ...given, args: { amount: 5, tenant } }, "output");
  expect([await outputFor("acme"), await outputFor("other")]).toEqual(["Refunded", expect.stringContaining("tenant")]);

  const shop = await arrange(api);
  const { gatehouse, task } = await shop.start();
  const [asking, resuming] = waiting.split("\n\n");
  let stored = "";
  const call = { tool: "refund", args: { amount: 100 }, run: () => "Refunded" };
  const store = (handle) => (stored = JSON.stringify(handle));
  await runExample(asking, { ...call, task, store, ApprovalPendingError: sdk.ApprovalPendingError });
  await shop.answer(await shop.pending(), "approve");
  expect(await runExample(resuming, { ...call, gatehouse, load: () => JSON.parse(stored) }, "result")).toBe("Refunded");
});

test("the guarded tools' example reads a file", async () => {
  const { task } = await arrangeProject(api);
  expect(await runExample(blocksOf("docs/sandbox.md", "ts")[0], { task, reason: "To look" }, "content")).toBe("{}\n");
});

test("each framework accepts its line of the example", async () => {
  await actAsSupport();
  const [imports, start, uses] = blocksOf("docs/frameworks.md", "ts")[0].split("\n\n");
  const parameters = { type: "object", properties: {}, required: [], additionalProperties: false };
  const answer = {
    content: [{ type: "text", text: "Done." }],
    finishReason: { unified: "stop" },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  };
  const frameworks = [
    {
      generateText,
      model: new MockLanguageModelV3({ doGenerate: answer }),
      tools: { a: aiTool({ inputSchema: jsonSchema(parameters), execute: String }) },
    },
    { Agent, tools: [openAiTool({ name: "a", description: "", parameters, execute: String })] },
    { createAgent, model: new FakeToolCallingModel(), tools: [] },
  ];
  const connect = async () => {
    const gatehouse = await sdk.connect();
    onTestFinished(() => gatehouse.close());
    return gatehouse;
  };
  const made = [];
  for (const [index, given] of frameworks.entries()) {
    const code = `${imports}\n${start}\nconst made = await ${uses.split("\n")[index]}`;
    made.push(await runExample(code, { ...given, connect, user: "ana", prompt: "Go." }, "made"));
  }
  expect([made[0].text, made[1].tools[0].name, made[2].options.middleware[0].name]).toEqual([
    "Done.",
    "a",
    "Gatehouse",
  ]);
});
