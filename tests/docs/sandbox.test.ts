import { existsSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { arrangeProject } from "@/tests/runtime/guards/support";
import { until } from "@/tests/runtime/support";
import { useApi } from "@/tests/support/api";
import { AUDITOR, startAuditedProject } from "@/tests/support/audited-project";
import { MODEL_KEY } from "@/tests/support/scripted-model";
import { blocksOf, commandsOf, filledIn, textOf } from "./manual";
import { openTerminal } from "./terminal";

const api = useApi();
let project;
beforeAll(async () => {
  project = await startAuditedProject();
});
afterAll(() => project?.close());

/** In a project with two flawed dependencies, whose registry and model are on loopback. */
async function terminalOf(agent) {
  const { PATH: _path, ...settings } = project.env;
  const { key } = await api.runtimeKey([agent]);
  const { type } = await openTerminal(settings);
  return { key, type: (lines, env) => type(lines, { cwd: project.workspace, env }) };
}

test("exec runs the real npm audit in the sandbox, and refuses to fix what it finds", async () => {
  const values = { "/srv/shop": project.workspace, "registry.example": `"${new URL(project.registry.url).host}"` };
  await api.publish(filledIn(blocksOf("docs/sandbox.md", "yaml")[0], values));
  const { key, type } = await terminalOf("auditor");
  const exec = (line) => type(line, { GATEHOUSE_URL: api.url, GATEHOUSE_KEY: key }).catch((failure) => failure);
  for (const line of commandsOf("exec")) {
    // npm exits with 1 when it finds something.
    const { code, stdout, stderr } = await exec(line);
    expect([code, stderr]).toEqual([1, ""]);
    expect(Object.keys(JSON.parse(stdout).vulnerabilities)).toEqual(["shop-dates", "shop-templates"]);
    expect(await exec(line.replace("--json", "fix"))).toMatchObject({ code: 126, stdout: "" });
  }

  const [, forDocker] = /`(gatehouse exec [^`]*--docker [^`]*)`/.exec(textOf("docs/sandbox.md"));
  expect(await exec(forDocker)).toMatchObject({
    stdout: expect.stringMatching(/^docker run .*--network none .* --entrypoint npm -- node:22 audit --json\n$/),
    stderr: expect.stringContaining("It has no network"),
  });
});

test("run writes its report and ends in a review; rejected, it is undone by rollback", async () => {
  await api.publish(project.policy);
  const { key, type } = await terminalOf(AUDITOR);
  const values = {
    "URL=…": `URL=${api.url}`,
    "API_KEY=…": `API_KEY=${MODEL_KEY}`,
    "KEY=…": `KEY=${key}`,
    MODEL: "stand-in",
  };
  await type(filledIn(commandsOf("run").join("\n"), values), { OPENAI_BASE_URL: project.standInEnv.OPENAI_BASE_URL });
  expect(readFileSync(project.report, "utf8")).toContain("shop-templates");

  const { id } = await until(async () => (await api.admin("GET /api/v1/reviews")).items[0]);
  const body = { decision: "reject", note: "It names the wrong project." };
  await api.admin("POST /api/v1/reviews/{id}/decision", { params: { id }, body });
  const { stdout } = await type(commandsOf("rollback")[0], { GATEHOUSE_URL: api.url, GATEHOUSE_KEY: key });
  expect([stdout, existsSync(project.report)]).toEqual([`Rolled back ${project.report}.\n`, false]);
});

test("rollback lists the writes, undoes one, and undoes the rest of a request's", async () => {
  const { tools, task, at, text, key, state } = await arrangeProject(api);
  await tools.write_file.call({ path: "reports/new.md", content: "New." });
  for (const content of ["second", "third"]) await tools.write_file.call({ path: "notes/todo.md", content });
  const { type } = await openTerminal({ GATEHOUSE_URL: api.url, GATEHOUSE_KEY: key, GATEHOUSE_STATE: state });
  const [, list, one, all, ...more] = commandsOf("rollback");
  expect(more).toEqual([]);

  const ids = (await type(list)).stdout.match(/^\S+/gm);
  expect(ids).toHaveLength(3);
  await type(filledIn(one, { WRITE_ID: ids[0] }));
  expect(text("notes/todo.md")).toBe("second");
  await type(filledIn(all, { REQUEST_ID: task.requestId }));
  expect([text("notes/todo.md"), existsSync(at("reports/new.md"))]).toEqual(["first\n", false]);
});
