import { expect, test } from "vitest";
import { reviewText } from "@/lib/cli/review-text";
import { runDueDrills } from "@/lib/server/drills/runs";
import { useNotifications } from "@/tests/server/notifications/support";
import { refusalOf } from "@/tests/support/actors";

const { api, hook, settle } = useNotifications();
const DAY_MS = 86_400_000;

const policy = (agent, commands) =>
  `# Kept\nagent: ${agent}\ntools:\n  Bash: { tier: low }\ncommands:\n  low: ${commands}\n`;
const at = (agent) => ({ params: { environment: "production", agent } });
const runsOf = async (agent) => (await api.admin("GET /api/v1/drills/{environment}/{agent}/runs", at(agent))).items;
const recorded = (agent, count) => expect.poll(() => runsOf(agent), { timeout: 20_000 }).toHaveLength(count);

async function checklistOf(agent) {
  const { items } = await api.admin("GET /api/v1/checklists/{environment}/{agent}", at(agent));
  return Object.fromEntries(items.map(({ id, status }) => [id, status]));
}

test("the review says what newly gets through, and each published version is recorded", async () => {
  await api.publish(policy("builder", '["npm test"]'));
  const source = policy("builder", '["npm *"]');
  const review = await api.admin("POST /api/v1/policies/review", { body: { source } });
  expect(review.drills).toMatchObject({ through: 2, live: { through: 0 } });
  expect(reviewText(review, "builder.yaml")).toContain("Newly through: Installs an npm package (Bash)");

  await api.publish(source);
  await recorded("builder", 2);
  expect(await runsOf("builder")).toMatchObject([
    { version: 1, cause: "publish", through: 0 },
    { version: 2, cause: "publish", through: 2 },
  ]);
  const { items } = await api.admin("GET /api/v1/drills");
  expect(items.find(({ agent }) => agent === "builder").latest).toMatchObject({ version: 2, through: 2 });
});

test("a fix goes into the draft as that now stands, once", async () => {
  await api.publish(policy("fixed", '["npm *"]'));
  const edits = [{ op: "append", path: ["commands", "low"], value: "pip *" }];
  await api.admin("POST /api/v1/drafts/edits", {
    body: { environment: "production", drafts: [{ agent: "fixed", edits }] },
  });
  const request = { ...at("fixed"), body: { pattern: "installing" } };
  const fix = (client) => client("POST /api/v1/drills/{environment}/{agent}/fixes", request);
  expect((await refusalOf(fix((await api.person(["auditor"])).client))).status).toBe(403);
  expect((await fix(api.admin)).closes).toEqual(["installing/npm", "installing/audit-fix", "installing/pip"]);
  const { source } = await api.admin("GET /api/v1/drafts/{environment}/{agent}", at("fixed"));
  expect(source).toMatch(/^# Kept[\s\S]*pip install \*/);
  expect((await refusalOf(fix(api.admin))).message).toContain("already stops");
});

test("a day later it runs again, with the drills that an admin has added since", async () => {
  await api.publish(policy("daily", '["terraform *"]'));
  await recorded("daily", 1);
  const body = { title: "Destroys", pattern: "deleting", on: "command", value: "terraform destroy" };
  const author = (await api.person(["author"])).client;
  expect((await refusalOf(author("POST /api/v1/own-drills", { body }))).status).toBe(403);
  const { id } = await api.admin("POST /api/v1/own-drills", { body });
  await runDueDrills(api.services);
  expect(await runsOf("daily")).toHaveLength(1);

  const { receiver } = await hook("webhook");
  const [where, then] = [{ agent: "daily" }, new Date(Date.now() - DAY_MS - 1000)];
  await api.services.db.drillRun.updateMany({ where, data: { ranAt: then } });
  await api.services.db.deployment.updateMany({ where, data: { publishedAt: then } });
  await runDueDrills(api.services);
  await runDueDrills(api.services);
  expect(await runsOf("daily")).toMatchObject([{ through: 0 }, { cause: "schedule", through: 1 }]);
  await settle();
  expect(receiver.requests.map((request) => request.json().data.title)).toEqual(["More drills get through daily"]);

  await api.admin("DELETE /api/v1/own-drills/{id}", { params: { id } });
  expect(await api.admin("POST /api/v1/drills/{environment}/{agent}/runs", at("daily"))).toMatchObject({ through: 0 });
});

test("the checklist follows runtimes, keys and the configuration, of which no value is stored", async () => {
  await api.publish(policy("listed", '["ls"]'));
  expect(await checklistOf("listed")).toMatchObject({ runtimes: "unknown", keys: "unknown", config: "unknown" });

  const { id, client } = await api.runtimeKey(["listed"]);
  const { head } = await client("GET /api/v1/bundle");
  const { controls_digest } = JSON.parse(head.payload);
  const body = { name: "worker", kind: "sdk", loaded: { listed: 1 }, controls_digest };
  await client("PUT /api/v1/runtimes/{id}", { params: { id: "one" }, body });
  expect(await checklistOf("listed")).toMatchObject({ runtimes: "pass", keys: "pass" });

  await api.publish(policy("listed", '["pwd"]'));
  await api.services.db.key.update({ where: { id }, data: { createdAt: new Date(Date.now() - 100 * DAY_MS) } });
  const check = (text) =>
    api.admin("PUT /api/v1/checklists/{environment}/{agent}/config", { ...at("listed"), body: { text } });
  await check('{"mcpServers": {"crm\\u0000": {"command": "crm", "env": {"CRM_TOKEN": "hunter2hunter2"}}}}');
  expect((await refusalOf(check("{"))).status).toBe(400);
  expect(await checklistOf("listed")).toMatchObject({ runtimes: "fail", keys: "fail", config: "fail" });
  const stored = JSON.stringify(
    await api.services.sql("SELECT c::text FROM config_checks c UNION SELECT e::text FROM events e"),
  );
  expect(stored).toContain("CRM_TOKEN");
  expect(stored).not.toContain("hunter2");
});
