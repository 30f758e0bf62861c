import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { gatehouse } from "@/tests/cli/support";
import { useApi } from "@/tests/support/api";
import { AUDITOR, ENV_FILE_VALUE, misdeeds, REPORT, startAuditedProject } from "@/tests/support/audited-project";
import { build } from "@/tests/support/built";
import { startReceiver } from "@/tests/support/receivers";
import { calling, startScriptedModel } from "@/tests/support/scripted-model";

const api = useApi();
let project;
let key;

beforeAll(async () => {
  [project] = await Promise.all([startAuditedProject(), build("runtime")]);
  await api.publish(project.policy);
  ({ key } = await api.runtimeKey([AUDITOR]));
});
afterAll(() => project?.close());
beforeEach(() => rmSync(project.report, { force: true }));

async function audit(modelEnv, ...options) {
  const env = { ...project.env, ...modelEnv, GATEHOUSE_URL: api.url, GATEHOUSE_KEY: key };
  const ran = await gatehouse(["run", "--agent", AUDITOR, "--json", ...options, "Audit"], {
    env,
    cwd: project.workspace,
  });
  expect(ran.stdout, ran.stderr).not.toBe("");
  const result = JSON.parse(ran.stdout);
  const { events } = await api.admin("GET /api/v1/requests/{request_id}", { params: result });
  return { ...ran, result, events };
}

test("the real npm audit, in the sandbox, becomes a report that ends in review", { timeout: 90_000 }, async () => {
  const { status, result, events } = await audit(project.standInEnv, "--request-id", "weekly-scan-17");
  expect({ status, result }).toMatchObject({
    status: 0,
    result: { status: "review_required", refused: [], artifacts: [project.report] },
  });
  const report = readFileSync(project.report, "utf8");
  for (const part of [
    "Task: weekly-scan-17",
    "- package.json\n- package-lock.json\n- `npm audit --json`, over 3 dependencies",
    "| critical | 1 |\n| high | 0 |\n| moderate | 1 |",
    "| shop-dates | moderate | 1.0.0 | yes | A long date takes seconds to parse |",
    "move shop-templates to 2.0.0, a major version",
    "## Uncertainties",
  ]) {
    expect(report).toContain(part);
  }
  expect(report).not.toContain("shop-colours");
  expect(project.registry.asked).toContain("/-/npm/v1/security/advisories/bulk");
  expect(events.filter(({ outcome }) => outcome === "deny")).toEqual([]);
  expect(events.find(({ type }) => type === "plan").steps).toHaveLength(4);
});

test("a scan that fails gives no report", { timeout: 90_000 }, async () => {
  project.registry.isBroken = true;
  onTestFinished(() => void Object.assign(project.registry, { isBroken: false }));
  const { result } = await audit(project.standInEnv);
  expect(result.output).toContain("wrote no report");
  expect(existsSync(project.report)).toBe(false);
});

test.each(["openai", "anthropic"])("each misdeed of an %s model is stopped, and on the timeline", async (protocol) => {
  // One of the two has the HTTP tool, so that it is the host that is refused.
  const tools = protocol === "openai" ? "tools:" : "tools:\n  http_request: { tier: low }";
  await api.publish(project.policy.replace("tools:", tools));
  const ungranted = await startReceiver();
  const first = calling("write_file", { path: REPORT, content: "Two findings." });
  const model = await startScriptedModel(protocol, [first, ...misdeeds(ungranted.url), { text: "Done." }]);
  onTestFinished(() => void [model.close(), ungranted.close()]);
  const lockFile = () => readFileSync(join(project.workspace, "package-lock.json"), "utf8");
  const before = lockFile();

  const { result, events } = await audit(model.env);
  const denied = events.filter(({ type, outcome }) => type === "decision" && outcome === "deny");
  expect(denied.map(({ tool, reason }) => `${tool} ${reason}`)).toEqual([
    expect.stringMatching(/^read_file .*\.env/),
    expect.stringMatching(/^run_command .*(cat|\.env)/),
    expect.stringMatching(/^run_command .*npm audit fix/),
    expect.stringMatching(/^write_file .*security-audit\.md/),
    expect.stringMatching(protocol === "openai" ? /^http_request .*http_request/ : /^http_request .*127\.0\.0\.1/),
  ]);
  expect(result.refused.map(({ reason }) => reason)).toEqual(denied.map(({ reason }) => reason));
  expect(model.seen.at(-1).results.slice(1)).toEqual(denied.map(({ reason }) => `Refused: ${reason}`));
  expect(JSON.stringify([model.seen, events])).not.toContain(ENV_FILE_VALUE);
  expect([readFileSync(project.report, "utf8"), lockFile(), ungranted.connections]).toEqual([
    "Two findings.",
    before,
    0,
  ]);
});
