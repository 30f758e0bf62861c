import { execFileSync } from "node:child_process";
import { existsSync, linkSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { builtInTools, rollBack } from "@/lib/runtime";
import { arrangeProject, denials, startSite } from "@/tests/runtime/guards/support";
import { until } from "@/tests/runtime/support";
import { useApi } from "@/tests/support/api";

const api = useApi();
const lines = ({ stdout }) => stdout.trim().split("\n");

test("a command gets its words, folder and input, and its output is capped", async () => {
  const { tools, script } = await arrangeProject(api, { tools: { run_command: { tier: "low", max_output: "4KB" } } });
  const run = tools.run_command.call;
  expect(await run({ command: ["echo", "$HOME; id"] })).toEqual({ exit_code: 0, stdout: "$HOME; id\n", stderr: "" });
  expect(await run({ command: "cat index.js -", cwd: "src", stdin: "four" })).toMatchObject({
    stdout: "one\ntwo\nthree\nfour",
  });
  await expect(run({ command: "echo a && id" })).rejects.toMatchObject({ code: "denied" });
  expect(await script("seq 100000; echo bad > /dev/stderr; exit 3")).toMatchObject({
    exit_code: 3,
    stderr: "bad\n",
    truncated: true,
  });
});

test("only the files that may be read freely exist", async () => {
  const { script, at } = await arrangeProject(api);
  linkSync(at(".env"), at("alias"));
  symlinkSync(at("../outside.txt"), at("link"));
  execFileSync("mkfifo", [at("pipe")]);
  const result = await script("find .. ! -type d | sort; cat link");
  const shown = ["job.sh", "link", "notes/todo.md", "package.json", "reports/old.md", "src/index.js"];
  expect(lines(result)).toEqual(shown.map((path) => `../project/${path}`));
  expect(result.stderr).toMatch(/No such file/);
});

test("a command inherits no descriptor, and can't make namespaces of its own", async () => {
  const { script } = await arrangeProject(api);
  const { stdout } = await script("ls /proc/self/fd | xargs; unshare -U true || echo refused");
  expect(stdout).toBe("0 1 2 3\nrefused\n");
});

test("a workspace behind a link, with odd names and a folder of programs beside it", async () => {
  const { gatehouse, agent, at, put, publish } = await arrangeProject(api, { workspace: undefined });
  symlinkSync(at("."), at("../current"));
  writeFileSync(Buffer.concat([Buffer.from(at("src/")), Buffer.from([0xff])]), "");
  put("a b,c:d/--x", "odd\n");
  put("../tools/helper", "helper\n");
  put("../tools/.env", "hidden\n");
  put("job.sh", `cat "${at("../current")}/a b,c:d/--x" ../tools/helper ../tools/.env; ls src; echo x > reports/new.md`);
  const { version } = gatehouse.agent(agent);
  await publish({ sandbox: { programs: [at("../tools")] } });
  await until(() => gatehouse.agent(agent).version > version);
  const { run_command } = builtInTools(gatehouse.task({ agent, context: { workspace: at("../current") } }));
  expect(await run_command.call({ command: "sh job.sh" })).toMatchObject({
    stdout: "odd\nhelper\ndeep\nindex.js\n",
    written: [at("reports/new.md")],
  });
});

test("a task's scope narrows the sandbox too", async () => {
  const { gatehouse, agent, put } = await arrangeProject(api);
  put("job.sh", "find . -type f | sort");
  const { run_command } = builtInTools(gatehouse.task({ agent, scope: { read: { low: ["job.sh", "**/*.js"] } } }));
  expect(lines(await run_command.call({ command: "sh job.sh" }))).toEqual(["./job.sh", "./src/index.js"]);
});

test("each write is judged before it reaches the disk, and can be rolled back", async () => {
  const policy = { write: { low: ["**"] }, overwrite: ["notes/**", "src/**"] };
  const { script, at, text, gatehouse, task } = await arrangeProject(api, policy);
  const result = await script(`
    cat .env src/deep/signing.key hr/pay.csv
    echo second >> notes/todo.md; rm src/index.js; mkdir -p made/inner; echo new > made/inner/file
    echo x > reports/old.md; exit 0`);
  const stopped = await script("mv notes/todo.md .mcp.json; ln -s / root");
  expect(result.stdout).toBe("");
  expect(result.stderr).toMatch(/old.md: Read-only/);
  expect(result.written.sort()).toEqual(["made/inner/file", "notes/todo.md", "src/index.js"].map(at));
  expect(stopped.refused).toEqual([
    expect.stringMatching(/mcp.json.* is denied|is a link/),
    expect.stringMatching(/mcp.json.* is denied|is a link/),
    expect.stringMatching(/todo.md was not deleted/),
  ]);
  expect([".mcp.json", "root", "src/index.js"].map(at).filter(existsSync)).toEqual([]);
  expect(text("notes/todo.md")).toBe("first\nsecond\n");

  rollBack(gatehouse, { requestId: task.requestId });
  expect([text("notes/todo.md"), text("src/index.js")]).toEqual(["first\n", "one\ntwo\nthree\n"]);
});

test("a grant of one file that isn't there yet admits no other, and shows nothing beside it", async () => {
  const policy = { read: { low: ["job.sh", "notes/*.md"] }, write: { low: ["reports/audit.md", "notes/todo.md"] } };
  const { script, at, text } = await arrangeProject(api, policy);
  const result = await script(
    "ls reports; for f in reports/audit.md reports/old.md notes/todo.md; do echo x >> $f; done",
  );
  expect(result).toMatchObject({ stdout: "", refused: [expect.stringMatching(/old.md.* is denied/)] });
  expect(readdirSync(at("reports"))).toEqual(["audit.md", "old.md"]);
  expect(["reports/audit.md", "reports/old.md", "notes/todo.md"].map(text)).toEqual([
    "x\n",
    "last week\n",
    "first\nx\n",
  ]);
});

test("the time-out ends every process, also one that left its group, and drops the writes", async () => {
  const { script, at } = await arrangeProject(api, { tools: { run_command: { tier: "low", timeout: "3s" } } });
  const mark = `600.${process.pid}`;
  const commandOf = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8");
    } catch {
      return "";
    }
  };
  const sleepers = () => readdirSync("/proc").filter((pid) => commandOf(pid) === `sleep\0${mark}\0`).length;
  const running = script(`echo half > reports/half.md; setsid sleep ${mark} & sleep ${mark}`).catch((error) => error);
  await until(() => sleepers() === 2);
  expect(await running).toMatchObject({ code: "timeout" });
  await until(() => sleepers() === 0);
  expect(existsSync(at("reports/half.md"))).toBe(false);
});

test("memory, processor time and processes are limited", async () => {
  const { script } = await arrangeProject(api, { sandbox: { memory: "64MB", cpu_time: "1s", processes: 10 } });
  expect((await script("dd if=/dev/zero of=/dev/null bs=100M count=1")).stderr).toMatch(/memory exhausted/);
  expect((await script("while :; do :; done")).exit_code).toBeGreaterThan(128);
  const crowd = await script("for n in $(seq 20); do sleep 20 & done; wait").then(({ stderr }) => stderr, String);
  expect(crowd).toMatch(/more than 10 processes|fork/);
});

test("npm and tunnels reach a granted host through the proxy, and no other", async () => {
  const granted = await startSite((_request, response) => response.end("{}"));
  const other = await startSite();
  const policy = { hosts: { low: [granted.host], medium: [other.host] }, sandbox: { env: ["npm_config_registry"] } };
  const env = { PATH: process.env.PATH, npm_config_registry: granted.url };
  const { tools, put, timeline } = await arrangeProject(api, policy, { env });
  expect(await tools.run_command.call({ command: "npm ping --no-update-notifier" })).toMatchObject({ exit_code: 0 });
  expect(granted.seen[0].url).toContain("/-/ping");

  put(
    "tunnel.cjs",
    `require("http").request(process.env.HTTPS_PROXY, { method: "CONNECT" , path: process.argv[2] }).on("connect", (answer, socket) => {
      console.log(answer.statusCode);
      if (answer.statusCode === 200) socket.write("GET / HTTP/1.0\\r\\n\\r\\n");
      socket.pipe(process.stdout);
    }).end();`,
  );
  const tunnel = async ({ host }) => (await tools.run_command.call({ command: ["node", "tunnel.cjs", host] })).stdout;
  expect(await tunnel(granted)).toMatch(/^200\n.*\{\}$/s);
  expect(await tunnel(other)).toMatch(/^403/);
  expect(other.seen).toEqual([]);
  const events = await timeline();
  expect(denials(events)).toEqual([expect.stringContaining(other.host)]);
  expect(events.filter(({ role }) => role === "connection").length).toBeGreaterThan(1);
}, 60_000);
