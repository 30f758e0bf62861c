// For trying the example with no model: an OpenAI-compatible endpoint on loopback that follows the skills by fixed
// rules, for npm projects. It sees only what a model would, so its report comes from the tools' real results.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { reportOf } from "./report.js";

const REPORT = "reports/security-audit.md";
const MANIFESTS = ["package.json", "package-lock.json"];
const PLAN = [
  { tool: "read_file", reason: "See what the project depends on" },
  { tool: "read_file", reason: "Check that there is a lock file to scan" },
  { tool: "run_command", reason: "Scan it for known vulnerabilities" },
  { tool: "write_file", reason: "Save the report" },
];

function auditIn(result) {
  try {
    const audit = JSON.parse(JSON.parse(result).stdout);
    return audit.metadata?.vulnerabilities && audit;
  } catch {
    return undefined;
  }
}

/** A call as `[tool, arguments]`, or the final answer. */
function nextMove(briefing, results) {
  const last = results.at(-1) ?? "";
  if (last.startsWith("Refused")) return ["stop_for_permission", { permission: last.replace("Refused: ", "") }];
  if (last.startsWith("Failed")) return `I could not go on. ${last}`;
  const opening = [
    ["plan", { steps: PLAN }],
    ...MANIFESTS.map((path) => ["read_file", { path, limit: 200 }]),
    ["run_command", { command: "npm audit --json" }],
  ];
  if (results.length < opening.length) return opening[results.length];
  const audit = auditIn(results[opening.length - 1]);
  if (!audit) return `The scan gave no findings that I can read, so I wrote no report. It said: ${last.slice(0, 500)}`;
  if (results.length > opening.length)
    return `Affected packages: ${audit.metadata.vulnerabilities.total}. See ${REPORT}.`;
  const taskId = /^Task id: (.*)$/m.exec(briefing)?.[1];
  return ["write_file", { path: REPORT, content: reportOf({ taskId, inputs: MANIFESTS, audit }) }];
}

async function answer(request) {
  const { messages } = await json(request);
  const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  const move = nextMove(messages[0].content, results);
  if (typeof move === "string") return { message: { role: "assistant", content: move }, finish_reason: "stop" };
  const call = {
    id: `call_${results.length}`,
    type: "function",
    function: { name: move[0], arguments: JSON.stringify(move[1]) },
  };
  return { message: { role: "assistant", tool_calls: [call] }, finish_reason: "tool_calls" };
}

const server = createServer((request, response) => {
  answer(request).then(
    (choice) => response.end(JSON.stringify({ choices: [choice] })),
    (error) => response.writeHead(400).end(JSON.stringify({ error: { message: error.message } })),
  );
}).listen(Number(process.argv[2] ?? 0), "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/v1`));
