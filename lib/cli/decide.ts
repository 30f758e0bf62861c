import { pipeline } from "node:stream/promises";
import { BOUNDS, type Call, type Decision, decisionAt, type Policy } from "@/lib/policy";
import { isObject } from "@/lib/policy/json";
import { defineCommand, JSON_OPTION } from "./command";
import { loadPolicyFile, policyOperand } from "./policy-file";

/** Room for the largest arguments, and their escapes. JSON can take fifty times its length to parse. */
const MAX_LINE_CHARACTERS = 2 * BOUNDS.argumentCharacters;

/** What MCP and the model providers call a tool's arguments. */
const OTHER_NAMES = ["arguments", "input", "tool_input", "params", "parameters"];

/** The whole lines of each chunk. readline would hold a line of any length, and hand lines over one at a time. */
async function* batchesOfLines(chunks: AsyncIterable<string>): AsyncGenerator<string[]> {
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    lines[0] = unfinished.length > MAX_LINE_CHARACTERS ? unfinished : unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield lines;
  }
  yield [unfinished];
}

function answer(policy: Policy, line: string, number: number, explains: boolean): Decision {
  if (line.length > MAX_LINE_CHARACTERS) return decisionAt("deny", `Line ${number} is too long to judge.`);
  let call: Call;
  try {
    call = JSON.parse(line);
  } catch {
    return decisionAt("deny", `Line ${number} is not JSON. Write one call a line, as {"tool": …, "args": …}.`);
  }
  // Judged with no arguments, such a call could be allowed.
  const misnamed = isObject(call) && call.args === undefined && OTHER_NAMES.find((name) => name in call);
  if (misnamed) return decisionAt("deny", `Line ${number} has "${misnamed}". A call's arguments go under "args".`);
  if (!explains) return policy.decide(call);
  const { decision, ...details } = policy.inspect(call);
  return { ...decision, ...details };
}

export default defineCommand({
  usage: "POLICY [options] < CALLS",
  details:
    'Reads one {"tool", "args", "context"} a line, and prints one decision a line, always as JSON. A line that is not a call is denied, and a blank one is skipped.',
  options: { explain: { type: "boolean", help: "Add each thing that was judged, as findings" }, ...JSON_OPTION },

  async run({ values, operands }) {
    const policy = await loadPolicyFile(policyOperand(operands, "the calls"));
    async function* decisions(chunks: AsyncIterable<string>) {
      let number = 0;
      for await (const lines of batchesOfLines(chunks)) {
        let output = "";
        for (const line of lines) {
          number++;
          const text = line.trim();
          if (text !== "") output += `${JSON.stringify(answer(policy, text, number, values.explain === true))}\n`;
        }
        if (output !== "") yield output;
      }
    }
    await pipeline(process.stdin.setEncoding("utf8"), decisions, process.stdout, { end: false });
  },
});
