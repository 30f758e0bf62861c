import { expect, test } from "vitest";
import { compilePolicy } from "@/lib/policy";
import { policyChecklist } from "@/lib/policy/drills/checklist";
import { configItem, inspectClientConfig } from "@/lib/policy/drills/client-config";
import { TEMPLATES } from "@/lib/policy/templates";
import { LOOSE } from "./support";

const statuses = (document, surroundings = {}) =>
  Object.fromEntries(policyChecklist(compilePolicy(document), surroundings).map(({ id, status }) => [id, status]));

test("the policy's items follow the policy", () => {
  const filters = { in: { mode: "observe" } };
  expect(Object.values(statuses({ ...LOOSE, filters }))).toEqual(["fail", "fail", "fail", "fail"]);
  const tight = { agent: "a", tools: { refund: { tier: "high" } }, limits: { calls_per_day: 100 } };
  expect(Object.values(statuses(tight))).toEqual(["pass", "pass", "pass", "pass"]);
});

test.each(TEMPLATES)("the $id template denies by default, and gates what is risky", (template) => {
  expect(statuses(template.source("a"))).toMatchObject({ default_deny: "pass", gated: "pass", filters: "pass" });
});

test("a guardrail gates a tool too", () => {
  const document = { agent: "a", tools: { "bank/transfer": { tier: "low" } } };
  expect(statuses(document).gated).toBe("fail");
  expect(statuses(document, { guardrails: { tools: { high: ["bank/*"] } } }).gated).toBe("pass");
});

const SECRET = "hunter2hunter2";
const gateway = { command: "gatehouse", args: ["mcp", "--agent", "a", "--config", "servers.json"] };
const variable = (name) => ["$", "{", name, "}"].join("");

test.each([
  ["pass", { ...gateway, env: { GATEHOUSE_KEY: SECRET, GATEHOUSE_URL: "https://gatehouse.example" } }],
  ["pass", { command: "npx", args: ["-y", "gatehouse", "mcp", "--agent=a"], env: { API_KEY: variable("env:KEY") } }],
  ["pass", { command: "npx", args: ["some-server"], disabled: true }],
  ["fail", { command: "npx", args: ["some-server"] }],
  ["fail", { command: "npx", args: ["some-server", "gatehouse", "mcp", "--agent", "a"] }],
  ["fail", { ...gateway, env: { API_KEY: SECRET } }],
  ["fail", { ...gateway, env: { API_KEY: variable(`KEY:-${SECRET}`) } }],
  ["fail", { ...gateway, env: { DATABASE: `postgres://app:${SECRET}@db.example/app` } }],
  ["fail", { ...gateway, args: [...gateway.args, "--env", `CRM_TOKEN=${SECRET}`] }],
  ["fail", { ...gateway, args: [...gateway.args, "--", "crm", "--api-key", SECRET] }],
  ["fail", { url: "https://mcp.example/", headers: { Authorization: `Bearer ${SECRET}` } }],
  ["unknown", { url: "https://mcp.example/", headers: { Authorization: `Bearer ${variable("TOKEN")}` } }],
  ["unknown", { command: "gatehouse", args: ["mcp", "--agent", "other"] }],
])("%s: %j", (status, server) => {
  const findings = inspectClientConfig(JSON.stringify({ mcpServers: { crm: server } }), "a");
  expect(configItem(findings).status).toBe(status);
  expect(JSON.stringify(findings)).not.toContain(SECRET);
});

test("a project's own servers count, in a file as an editor saves it", () => {
  const text =
    '\uFEFF{ // mine\r\n"mcpServers": {}, "projects": { "/app": { "mcpServers": { "db": { "command": "db" }, } } } }';
  expect(inspectClientConfig(text, "a").faults).toEqual([
    'The server "db" is started directly, not through gatehouse mcp.',
  ]);
});

test("what was never checked is unknown, and another kind of file is refused", () => {
  expect(configItem(undefined).status).toBe("unknown");
  expect(() => inspectClientConfig('{"permissions": {}}', "a")).toThrow('has neither a "command" nor a "url"');
  expect(() => inspectClientConfig("", "a")).toThrow("empty");
});

test.each([
  ["crm/delete_mailing_list", "fail"],
  ["crm/find_and_delete", "fail"],
  ["crm/refund_list", "pass"],
  ["crm/get_refund", "pass"],
])("%s at low is a %s", (name, status) => {
  expect(statuses({ agent: "a", tools: { [name]: { tier: "low" } } }).gated).toBe(status);
});

test.each([{ hosts: { low: ["*:*"] } }, { write: { low: ["/"] } }])("%j is a catch-all too", (tables) => {
  expect(statuses({ agent: "a", ...tables }).default_deny).toBe("fail");
});
