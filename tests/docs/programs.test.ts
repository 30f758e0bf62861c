import { Agent, tool as openAiTool } from "@openai/agents";
import { tool as aiTool, generateText, jsonSchema } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createAgent, FakeToolCallingModel } from "langchain";
import { expect, onTestFinished, test, vi } from "vitest";
import * as sdk from "@/lib/runtime";
import { arrangeProject } from "@/tests/runtime/guards/support";
import { arrange } from "@/tests/runtime/support";
import { useApi } from "@/tests/support/api";
import { temporaryFolder } from "@/tests/support/temporary-folder";
import { blocksOf } from "./manual";

const api = useApi();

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
