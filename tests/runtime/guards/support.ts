import { once } from "node:events";
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { builtInTools } from "@/lib/runtime";
import { arrange } from "@/tests/runtime/support";
import { temporaryFolder } from "@/tests/support/temporary-folder";

const NAMES = ["read_file", "write_file", "list_files", "run_command", "http_request", "sql_query"];

const FILES = {
  "package.json": "{}\n",
  ".env": "DATABASE_PASSWORD=swordfish\n",
  "src/index.js": "one\ntwo\nthree\n",
  "src/deep/signing.key": "key material\n",
  "hr/pay.csv": "salaries\n",
  "reports/old.md": "last week\n",
  "notes/todo.md": "first\n",
  "../outside.txt": "not in the workspace\n",
};

/** A project on disk, and an agent that may read most of it, add reports and change notes. */
export async function arrangeProject(api, policy = {}, options = undefined) {
  const workspace = join(realpathSync(temporaryFolder()), "project");
  const at = (path) => join(workspace, path);
  const put = (path, text) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), text);
  };
  for (const [path, text] of Object.entries(FILES)) put(path, text);
  const scene = await arrange(api, {
    workspace,
    read: { low: ["**"], medium: ["hr/**"] },
    write: { low: ["reports/**", "notes/**"] },
    overwrite: ["notes/**"],
    commands: { low: ["sh *.sh", "node *.cjs *", "cat *", "echo *", "npm *"] },
    breaker: "off",
    ...policy,
    tools: { ...Object.fromEntries(NAMES.map((name) => [name, { tier: "low" }])), ...policy.tools },
  });
  const { gatehouse, task } = await scene.start();
  const tools = builtInTools(task, options);
  return {
    ...scene,
    gatehouse,
    task,
    tools,
    workspace,
    at,
    put,
    text: (path) => readFileSync(at(path), "utf8"),
    /** Runs it as an allowed script, whose contents the policy never sees. */
    script(text) {
      put("job.sh", text);
      return tools.run_command.call({ command: "sh job.sh" });
    },
    async timeline() {
      await gatehouse.flush();
      return scene.events(task.requestId);
    },
  };
}

export async function startSite(answer = (_request, response) => response.end("hello")) {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request);
    answer(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const { port } = server.address();
  return { seen, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

export const denials = (events) => events.filter(({ outcome }) => outcome === "deny").map(({ reason }) => reason);
