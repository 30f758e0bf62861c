import { realpathSync } from "node:fs";
import { connect } from "@/lib/runtime/connect";
import { takeModel } from "@/lib/runtime/loop/model";
import { type RunResult, runTask } from "@/lib/runtime/loop/run-task";
import { connectionSettings } from "@/lib/runtime/settings";
import { defineCommand, JSON_OPTION, UsageError } from "./command";
import { checkWorkspace } from "./input";
import { printResult } from "./output";

const LACKS_PERMISSION = 3;

export default defineCommand({
  usage: '--agent NAME "TASK" [options]',
  details:
    "It needs GATEHOUSE_URL and GATEHOUSE_KEY, and OPENAI_API_KEY or ANTHROPIC_API_KEY. OPENAI_BASE_URL or " +
    "ANTHROPIC_BASE_URL names another endpoint. It exits with 3 when it stops for want of a permission.",
  options: {
    agent: { type: "string", value: "NAME", help: "The agent whose instructions and policy apply" },
    model: { type: "string", value: "NAME", help: "The endpoint's name for the model; GATEHOUSE_MODEL when absent" },
    provider: { type: "string", value: "NAME", help: "openai or anthropic, when variables for both are set" },
    workspace: { type: "string", default: ".", value: "FOLDER", help: "Where it works, unless the policy says" },
    type: { type: "string", value: "NAME", help: "One of the policy's task types" },
    "request-id": { type: "string", value: "ID", help: "The task's id in the log; random when absent" },
    user: { type: "string", value: "USER", help: "The person it works for" },
    tenant: { type: "string", value: "TENANT", help: "The tenant it works for" },
    "max-turns": { type: "string", default: "40", value: "COUNT", help: "How often the model may be asked" },
    ...JSON_OPTION,
  },
  async run({ values, operands }) {
    const { agent, model: name = process.env.GATEHOUSE_MODEL, type, user, tenant } = values;
    const input = operands.join(" ").trim();
    if (!agent) throw new UsageError("Name the agent with --agent.");
    if (!input) throw new UsageError("Say what the agent should do, in quotes.");
    if (!name) throw new UsageError("Name the model with --model, or in GATEHOUSE_MODEL.");
    if (!/^[1-9]\d{0,3}$/.test(values["max-turns"])) throw new UsageError("--max-turns must be from 1 to 9999.");
    checkWorkspace(values.workspace);
    const model = takeModel(name, values.provider, process.env);
    // The AI SDK would print its own to standard output, where the result goes.
    globalThis.AI_SDK_LOG_WARNINGS = false;

    const tell = (line: string) => console.error(printable(line).replace(/\s*\n\s*/g, " "));
    const interruption = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interruption.abort());
    const gatehouse = await connect({
      kind: "run",
      onWarning: (message) => tell(`warning  ${message}`),
      onRollback: ({ path, reason }) =>
        tell(reason ? `kept     ${path}: ${reason}` : `undid    ${path}, as a reviewer asked`),
    });
    try {
      const result = await runTask(gatehouse, {
        agent,
        input,
        type,
        user,
        requestId: values["request-id"],
        context: { workspace: realpathSync(values.workspace), tenant },
        model,
        maxTurns: Number(values["max-turns"]),
        signal: interruption.signal,
        tell,
      });
      printResult(values.json, result, printable(inWords(result)));
      return result.error ? 1 : result.lacks ? LACKS_PERMISSION : 0;
    } finally {
      await gatehouse.close();
    }
  },
});

function inWords({ request_id, status, output, lacks, error, refused, artifacts, tokens }: RunResult): string {
  const timeline = `${connectionSettings().url.replace(/\/+$/, "")}/requests/${encodeURIComponent(request_id)}`;
  return [
    output && `${output.trim()}\n`,
    error && `Failed: ${error}`,
    lacks && `Stopped. It lacks this permission: ${lacks}`,
    ...refused.map(({ tool, reason }) => `Refused: ${tool}: ${reason}`),
    ...artifacts.map((path) => `Wrote: ${path}`),
    `Tokens: ${tokens}`,
    `Status: ${status}, at ${timeline}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** A model's text must not drive the terminal. */
function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, "\uFFFD");
}
