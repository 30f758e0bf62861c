import { spawnSync } from "node:child_process";
import { CODING_TEMPLATE } from "@/lib/policy/templates";
import { alternate, percentile, ratios, timesOf } from "@/tests/bench/support/measure";
import { scratchFolder, startGatehouse } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";
import { cliFile } from "@/tests/support/built";

const RUNS = 20;

export default async function hook() {
  heading("A coding agent's hook, from starting the process to its exit, under the coding template");
  const server = await startGatehouse();
  await server.publish(CODING_TEMPLATE.source("coder"));
  const { key } = await server.runtimeKey(["coder"]);
  // The background process ends when its folder is removed.
  const env = { GATEHOUSE_URL: server.url, GATEHOUSE_KEY: key, GATEHOUSE_STATE: scratchFolder() };
  const base = { session_id: "bench", cwd: scratchFolder(), hook_event_name: "PreToolUse" };
  const hookWords = [cliFile, "hook", "claude-code", "--agent", "coder"];

  const runOnce = (words, event, more = {}) => {
    const { status, stdout } = spawnSync(process.execPath, words, {
      env: { ...env, ...more },
      input: JSON.stringify(event),
    });
    if (status !== 0 || stdout.length > 0) throw new Error("A low call was not let through.");
  };
  const median = (words, event) => async () => percentile(await timesOf(RUNS, () => runOnce(words, event)), 0.5);
  const read = { ...base, tool_name: "Read", tool_input: { file_path: "src/app.ts" } };
  const figures = await alternate({
    "node -e 0": median(["-e", "0"], {}),
    Read: median(hookWords, read),
    "Bash, synced to disk": median(hookWords, {
      ...base,
      tool_name: "Bash",
      tool_input: { command: "cd web && npm test | tail" },
    }),
  });

  const { "node -e 0": bare, ...hooks } = figures;
  for (const [name, times] of Object.entries(figures)) report(name, times, "ms");
  for (const [name, times] of Object.entries(hooks))
    report(`${name} ÷ node -e 0`, ratios(times, bare), "×", { atMost: 2.5 });
  const cold = await timesOf(3, () => runOnce(hookWords, read, { GATEHOUSE_STATE: scratchFolder() }));
  report("The first hook, which starts the background process", cold, "ms");
}
