import { compileFilters } from "@/lib/filters";
import { sizeBytes } from "@/lib/policy";
import { suggest } from "@/lib/policy/reading/problems";
import { defineCommand, JSON_OPTION, UsageError } from "./command";
import { readStandardInput } from "./input";
import { printable } from "./output";
import { loadPolicyFile, policyOperand } from "./policy-file";

const MAX_MEGABYTES = 256;

function parseArguments(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch {
    throw new Error("With --out and --tool, standard input must be the call's arguments as JSON.");
  }
}

/** In pieces, as writing it at once would first copy all of it. */
async function print(text: string): Promise<void> {
  for (const [piece] of text.matchAll(/.{1,65536}/gsu))
    await new Promise((written) => process.stdout.write(piece, written));
}

export default defineCommand({
  usage: "POLICY --in | --out [options]",
  details: "The filtered text goes to standard output, and hits to standard error. Exits with 1 when it is blocked.",
  options: {
    in: { type: "boolean", help: "Filter it as a tool's result" },
    out: { type: "boolean", help: "Filter it as a final answer or, with --tool, as JSON arguments" },
    tool: { type: "string", value: "NAME", help: "Apply this tool's exemptions, returns and max_output" },
    ...JSON_OPTION,
  },
  async run({ values, operands }) {
    const file = policyOperand(operands, "the text");
    if (Boolean(values.in) === Boolean(values.out)) throw new UsageError("Give either --in or --out.");
    const { filters: settings, tools = {} } = (await loadPolicyFile(file)).document;
    const { tool } = values;
    if (tool && !Object.hasOwn(tools, tool))
      throw new UsageError(`${file} lists no tool "${tool}". ${suggest(tool, Object.keys(tools))}`);

    const text = await readStandardInput(MAX_MEGABYTES);
    const filters = compileFilters(settings);
    const { returns, max_output = "1MB" } = (tool && tools[tool]) || {};
    const result = values.in
      ? filters.inbound(text, { tool, returns, maxBytes: tool ? sizeBytes(max_output) : undefined })
      : filters.outbound(tool ? parseArguments(text) : text, { tool });

    if (values.json) {
      console.log(JSON.stringify(result));
    } else {
      for (const { filter, action, mode, path, context } of result.hits) {
        console.error(
          printable(`${filter}: ${mode === "observe" ? "would " : ""}${action}${path && ` ${path}`}: ${context}`),
        );
      }
      if (result.blocked) console.error(result.blocked);
      else await print(values.out && tool ? `${JSON.stringify(result.value)}\n` : String(result.value));
    }
    return result.blocked ? 1 : 0;
  },
});
