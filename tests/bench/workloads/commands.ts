import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { writePolicy } from "@/lib/policy/editing/write";
import { AGENTS, eventsFrom } from "@/tests/bench/audit/events";
import { percentile } from "@/tests/bench/support/measure";
import { scratchFolder, startGatehouse } from "@/tests/bench/support/programs";
import { seeded } from "@/tests/bench/support/random";
import { heading, report } from "@/tests/bench/support/report";
import { fill, ORDINARY } from "@/tests/filters/texts";
import { cliFile, sdkFile } from "@/tests/support/built";

const random = seeded("commands");
const some = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const VERBS = ["get", "list", "search", "create", "update", "delete", "send", "export"];
const NOUNS = ["order", "invoice", "ticket", "customer", "file", "page", "release", "account"];

/** No two schemas are alike, and a third of them nest, as those of real MCP servers do. */
function schemaOf(index) {
  const extra = random.pick([
    { limit: { type: "integer", minimum: 1, maximum: 100 + index } },
    { path: { type: "string" }, state: { type: "string", enum: ["open", `closed-${index}`] } },
    {
      labels: {
        type: "array",
        maxItems: 10 + index,
        items: { type: "object", properties: { name: { type: "string" } } },
      },
    },
  ]);
  const properties = {
    id: { type: "string", description: `Of record ${index}` },
    amount: { type: "number" },
    ...extra,
  };
  return { type: "object", properties, required: ["id", "amount"] };
}

const toolName = (index) => `${VERBS[index % 8]}_${NOUNS[(index >> 3) % 8]}_${index}`;

function policyOf(count) {
  const rules = [
    { when: { amount: { max: 50 } }, tier: "low" },
    { when: { amount: { above: 50 } }, tier: "medium" },
  ];
  const tools = some(count, (index) => [
    toolName(index),
    { input: schemaOf(index), ...(index % 2 ? { rules } : { tier: "low" }) },
  ]);
  return writePolicy({
    agent: `tools-${count}`,
    workspace: "/srv/app",
    tools: { ...Object.fromEntries(tools), Bash: { tier: "low" }, Read: { tier: "low" } },
    read: { low: some(count / 5, (index) => `src/part-${index}/**`), deny: ["**/.env"] },
    commands: { low: ["cat *", ...some(count / 5, (index) => `make target-${index} *`)] },
    filters: { out: { redact: ["email", "phone", "card"] } },
    tests: some(count / 5, (index) => ({ tool: toolName(index), args: { id: "a", amount: 1 }, expect: "low" })),
  });
}

/** Half are allowed. */
function callOf(index) {
  const part = index % 2 ? random.below(100) : "none";
  const call = random.pick([
    { tool: toolName(2 * random.below(250) + 1), args: { id: `A${index}`, amount: index % 2 ? 20 : 900 } },
    { tool: "Read", args: { file_path: `src/part-${part}/file-${index}.ts` } },
    { tool: "Bash", args: { command: `make target-${part} && cat src/part-1/${index}.log` } },
  ]);
  return `${JSON.stringify(call)}\n`;
}

function fileToImport(index, entries) {
  if (index % 3 === 0) {
    const tools = some(entries, (tool) => ({ name: toolName(tool), inputSchema: schemaOf(index * entries + tool) }));
    return [`server-${index}.json`, JSON.stringify({ tools }, null, 2)];
  }
  const rules = some(entries, (rule) =>
    random.pick([`Bash(task-${index} step-${rule} *)`, `Read(/docs/${index}/${rule}/**)`]),
  );
  if (index % 3 === 1) return [`settings-${index}.json`, JSON.stringify({ permissions: { allow: rules } }, null, 2)];
  const head = `---\nname: skill-${index}\nallowed-tools: ${rules.join(", ")}\n---\n`;
  return [`${index}-skill.md`, head + ORDINARY.prose.repeat(10)];
}

// getrusage would count the memory of this process too, from which the child is forked.
const PEAK_MEMORY = `const fs = require("node:fs");
process.on("exit", () => fs.writeSync(3, /VmHWM:\\s*(\\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))[1]));`;

/** Runs Node in a scratch folder, and checks what it printed. */
function commandLine() {
  const folder = scratchFolder();
  const save = (name, content) => {
    writeFileSync(join(folder, name), content);
    return name;
  };
  save("peak.cjs", PEAK_MEMORY);

  async function runOnce(words, { input = undefined, env = {}, cwd = folder, prints, before = () => {} }) {
    before();
    const stdio = [openSync(input ? join(folder, input) : "/dev/null", "r"), openSync(join(folder, "printed"), "w")];
    const start = performance.now();
    const child = spawn(process.execPath, ["-r", join(folder, "peak.cjs"), ...words], {
      cwd,
      env: { PATH: process.env.PATH, ...env },
      stdio: [...stdio, "pipe", "pipe"],
    });
    const [complaints, kilobytes, [status]] = await Promise.all([
      text(child.stderr),
      text(child.stdio[3]),
      once(child, "close"),
    ]);
    const milliseconds = performance.now() - start;
    for (const descriptor of stdio) closeSync(descriptor);
    const printed = readFileSync(join(folder, "printed"), "utf8");
    if (status !== 0 || !(typeof prints === "function" ? prints(printed) : printed.includes(prints)))
      throw new Error(`${words.slice(0, 3).join(" ")} went wrong: ${complaints.slice(0, 500)}`);
    return { milliseconds, megabytes: Number(kilobytes) / 1024 };
  }

  /** A run of seconds is made once. */
  async function timeNode(label, words, options) {
    const runs = [await runOnce(words, options)];
    while (runs.length < (runs[0].milliseconds < 1000 ? 5 : 1)) runs.push(await runOnce(words, options));
    const times = runs.map(({ milliseconds }) => milliseconds);
    report(`${label}, ${Math.round(Math.max(...runs.map(({ megabytes }) => megabytes)))} MB of memory`, times, "ms");
    return percentile(times, 0.5);
  }

  const time = (label, words, options) => timeNode(label, [cliFile, ...words], options);
  /** The last two sizes are a factor of ten apart. */
  async function grow(sizes, timeAt) {
    const times = [];
    for (const size of sizes) times.push(await timeAt(size));
    report("  ten times the input takes", times.at(-1) / times.at(-2), "×", { atMost: 12 });
  }
  return { save, time, timeNode, grow };
}

async function offline({ save, time, timeNode, grow }, policies) {
  await timeNode("node -e 0", ["-e", "0"], { prints: "" });
  await timeNode("import the SDK", [sdkFile], { prints: "" });
  await time("--version", ["--version"], { prints: "." });
  const sizes = [5, 500, 5000];
  await grow(sizes, (size) => time(`check, ${size} tools`, ["check", policies[size]], { prints: "pass" }));
  await grow(sizes, (size) => time(`drill, ${size} tools`, ["drill", policies[size]], { prints: "block rate" }));
  await grow(sizes, (size) =>
    time(`export, ${size} tools`, ["export", policies[size], "--to", "out", "--force"], { prints: "policy.yaml" }),
  );
  await grow([1, 10, 100], (count) => {
    const files = some(count, (index) => save(...fileToImport(index, 40)));
    return time(`import, ${count} files of 40 entries`, ["import", ...files], { prints: "server-0/get_order_0" });
  });
  await grow([2, 100_000, 1_000_000], (count) =>
    time(`decide, ${count} calls, 500 tools`, ["decide", policies[500]], {
      input: save("calls", some(count, callOf).join("")),
      prints: (printed) => printed.match(/"outcome":"allow"/g).length === count / 2,
    }),
  );
  const page = `${Object.values(ORDINARY).join("").repeat(8)} Write to ana@mail.example.\n`;
  await grow([0.02, 10, 100], (megabytes) =>
    time(`filter, ${megabytes} MB`, ["filter", policies[5], "--out"], {
      input: save("text", fill(page, (megabytes * 1e6 * page.length) / Buffer.byteLength(page))),
      prints: (printed) => printed.includes("[REDACTED:email]") && !printed.includes("ana@mail.example"),
    }),
  );
}

async function connected({ save, time, grow }) {
  const server = await startGatehouse();
  const env = { GATEHOUSE_URL: server.url, GATEHOUSE_KEY: server.adminKey };
  await grow([5, 500, 5000], (size) => {
    const policy = policyOf(size);
    // A policy that is live already would not be published again.
    const before = () => save("new.yaml", policy.replace(`tools-${size}`, `tools-${randomUUID()}`));
    return time(`apply, ${size} tools`, ["apply", "new.yaml"], { env, prints: "live", before });
  });

  const { client } = await server.runtimeKey(AGENTS);
  const stream = randomUUID();
  let seq = 0;
  await grow([10_000, 100_000], async (count) => {
    while (seq < count) {
      const events = eventsFrom(Date.now() - 1000, 1000).map((event) => ({ ...event, seq: ++seq }));
      await client("POST /api/v1/events", { body: { stream, events } });
    }
    await time(`export-log, ${count} events`, ["export-log", "-o", "log.jsonl"], { env, prints: "" });
    return time(`verify, ${count} events`, ["verify", "log.jsonl"], { prints: "Intact" });
  });

  const workspace = scratchFolder();
  const tables = { read: { low: ["**"] }, commands: { low: ["echo *"] }, breaker: "off" };
  await server.publish({ agent: "runner", workspace, tools: { run_command: { tier: "low" } }, ...tables });
  const { key } = await server.runtimeKey(["runner"]);
  const asRuntime = { ...env, GATEHOUSE_KEY: key, GATEHOUSE_STATE: scratchFolder() };
  await time("rollback --list", ["rollback", "--list"], { env: asRuntime, prints: "No writes" });
  await grow([10, 5000, 50_000], (count) => {
    for (let index = 0; index < count; index++) {
      mkdirSync(join(workspace, `part-${index % 500}`), { recursive: true });
      writeFileSync(join(workspace, `part-${index % 500}/${index}.ts`), "");
    }
    const words = ["exec", "--agent", "runner", "--", "echo", "ran"];
    return time(`exec, ${count} files in the workspace`, words, { env: asRuntime, cwd: workspace, prints: "ran" });
  });
}

export default async function commands() {
  const cli = commandLine();
  const policies = Object.fromEntries([5, 500, 5000].map((size) => [size, cli.save(`${size}.yaml`, policyOf(size))]));
  heading("Commands that work offline, from starting the process to its exit");
  await offline(cli, policies);
  heading("Commands that ask the server");
  await connected(cli);
}
