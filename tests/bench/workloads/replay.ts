import { setTimeout as sleep } from "node:timers/promises";
import { applyEdits } from "@/lib/policy/editing/edits";
import { TEMPLATES } from "@/lib/policy/templates";
import { alternate, percentile } from "@/tests/bench/support/measure";
import { startGatehouse } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";
import { recordCalls } from "@/tests/server/agents/support";

const CALLS = 100_000;
const context = { workspace: "/srv/app", cwd: "/srv/app" };

/** No two are alike, and half are command lines, which cost the most to judge. */
const SHAPES = [
  (n) => ({ tool: "Read", args: { file_path: `/srv/app/src/part-${n}/index.ts` } }),
  (n) => ({ tool: "Write", args: { file_path: `/srv/app/src/part-${n}.ts`, content: "x ".repeat(200) } }),
  (n) => ({ tool: "Bash", args: { command: `git log --oneline -n ${n} | head -n 5` } }),
  (n) => ({ tool: "Bash", args: { command: `cd src && grep -n "name${n}" index.ts > /dev/null` } }),
];

export default async function run() {
  heading(`Reviewing a change to the coding template against ${CALLS.toLocaleString("en")} recorded calls`);
  const server = await startGatehouse();
  const source = TEMPLATES.find(({ id }) => id === "coding").source("coder");
  await server.publish(source);
  const calls = Array.from({ length: CALLS }, (_, n) => ({
    ...SHAPES[n % SHAPES.length](n),
    context,
    daysAgo: (6 * n) / CALLS,
  }));
  await recordCalls(server, "coder", calls);
  const waits = [];

  async function timeReview(edit) {
    let isDone = false;
    const start = performance.now();
    const body = { source: applyEdits(source, [edit]) };
    const review = server.admin("POST /api/v1/policies/review", { body }).finally(() => {
      isDone = true;
    });
    while (!isDone) {
      const asked = performance.now();
      await server.admin("GET /api/v1/environments");
      waits.push(performance.now() - asked);
      await sleep(10);
    }
    const { replay } = await review;
    if (replay.calls !== CALLS || replay.narrower !== CALLS / 4)
      throw new Error(`A wrong replay: ${JSON.stringify(replay)}`);
    return (performance.now() - start) / 1000;
  }

  const { tool, table } = await alternate({
    tool: () => timeReview({ op: "set", path: ["tools", "Write", "tier"], value: "high" }),
    table: () => timeReview({ op: "append", path: ["write", "high"], value: "src/**" }),
  });
  report("A change to one tool", tool, "s", { atMost: 5 });
  report("A change to a table, so every call is judged twice", table, "s", { atMost: 5 });
  report("Another request meanwhile, p99", percentile(waits, 0.99), "ms");
}
