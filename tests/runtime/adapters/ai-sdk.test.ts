import { generateText, jsonSchema, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { expect, test } from "vitest";
import { guardAiTools } from "@/lib/runtime";
import { ANY_OBJECT, inProcess, TOOLS, testAdapter } from "./suite";

const turn = (part, unified) => ({
  content: [part],
  finishReason: { unified },
  usage: { inputTokens: {}, outputTokens: {} },
  warnings: [],
});

testAdapter(
  inProcess(async (task, run, toolName, args) => {
    const turns = [
      turn({ type: "tool-call", toolCallId: "call-1", toolName, input: JSON.stringify(args) }, "tool-calls"),
      turn({ type: "text", text: "Done." }, "stop"),
    ];
    const model = new MockLanguageModelV3({ doGenerate: async () => turns.shift() });
    // One tool streams and one words its own output, as the SDK allows.
    const special = {
      look_up: {
        async *execute(input) {
          yield { note: "loading" };
          yield await run("look_up")(input);
        },
      },
      pay: { toModelOutput: ({ output }) => ({ type: "text", value: `paid: ${output.paid}` }) },
    };
    const tools = Object.fromEntries(
      Object.keys(TOOLS).map((name) => [
        name,
        tool({ inputSchema: jsonSchema(ANY_OBJECT), execute: run(name), ...special[name] }),
      ]),
    );

    await generateText({ model, tools: guardAiTools(task, tools), prompt: "Go.", stopWhen: stepCountIs(2) });
    const { value } = model.doGenerateCalls[1].prompt.at(-1).content[0].output;
    return typeof value === "string" ? value : JSON.stringify(value);
  }),
);

test("a tool that runs elsewhere is refused, not passed through unguarded", () => {
  expect(() => guardAiTools({}, { search: tool({ inputSchema: jsonSchema(ANY_OBJECT) }) })).toThrow(
    /can't guard the tool search/,
  );
});
