import { Agent, Runner, setTracingDisabled, tool, webSearchTool } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { expect, test } from "vitest";
import { guardOpenAiTools } from "@/lib/runtime";
import { ANY_OBJECT, inProcess, TOOLS, testAdapter } from "./suite";

setTracingDisabled(true);

testAdapter(
  inProcess(async (task, run, toolName, args) => {
    const model = new ScriptedModel([
      [functionCall(toolName, args, { callId: "call-1" })],
      [assistantMessage("Done.")],
    ]);
    const tools = Object.keys(TOOLS).map((name) =>
      tool({ name, description: name, parameters: ANY_OBJECT, strict: false, execute: run(name) }),
    );

    await new Runner({ tracingDisabled: true }).run(
      new Agent({ name: "suite", model, tools: guardOpenAiTools(task, tools) }),
      "Go.",
    );
    return model.lastCall.request.input.at(-1).output.text;
  }),
);

test("a hosted tool is refused, not passed through unguarded", () => {
  expect(() => guardOpenAiTools({}, [webSearchTool()])).toThrow(/can't guard the tool web_search/);
});
