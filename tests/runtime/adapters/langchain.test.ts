import { createAgent, FakeToolCallingModel, tool } from "langchain";
import { langChainGuard } from "@/lib/runtime";
import { ANY_OBJECT, inProcess, TOOLS, testAdapter } from "./suite";

testAdapter(
  inProcess(async (task, run, toolName, args) => {
    const model = new FakeToolCallingModel({ toolCalls: [[{ id: "call-1", name: toolName, args }], []] });
    const tools = Object.keys(TOOLS).map((name) => tool(run(name), { name, description: name, schema: ANY_OBJECT }));

    const { messages } = await createAgent({ model, tools, middleware: [langChainGuard(task)] }).invoke({
      messages: "Go.",
    });
    return messages.find((message) => message.type === "tool").content;
  }),
);
