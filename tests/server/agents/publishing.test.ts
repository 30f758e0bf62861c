import Ajv from "ajv/dist/2020";
import { beforeAll, expect, test } from "vitest";
import { DEFAULT_GUARDRAILS } from "@/lib/policy";
import { importTools, review } from "@/tests/server/catalogue/support";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";
import { shopPolicy } from "@/tests/support/policies";
import { actionsOf, freshName, readDraft, saveDraft } from "./support";

const api = useApi();
const textOf = (agent, tier) => `agent: ${agent}\ntools:\n  ping: { tier: ${tier} }\n`;
const liveOf = async (name) =>
  Object.fromEntries(
    (await api.admin("GET /api/v1/agents/{name}", { params: { name } })).live.map((live) => [
      live.environment,
      live.version,
    ]),
  );

let proposer;
let second;
beforeAll(async () => {
  [proposer, second] = [await api.person(["author"]), await api.person(["author"])];
  await api.admin("POST /api/v1/environments", { body: { name: "guarded", second_person: true } });
});
const propose = (source) => proposer.client("POST /api/v1/proposals", { body: { source, environment: "guarded" } });
const publishAs = ({ client }, { id }) => client("POST /api/v1/proposals/{id}/publish", { params: { id } });

test("a rollback is a new version with the old digest, and a promotion keeps its number", async () => {
  const agent = freshName();
  const first = await api.publish(textOf(agent, "high"));
  await api.publish(textOf(agent, "low"), { environment: "staging" });
  expect(await api.publish(textOf(agent, "low"))).toMatchObject({ version: 2, changed: true });
  expect(await api.publish(textOf(agent, "high"))).toMatchObject({ version: 3, digest: first.digest });
  expect(await liveOf(agent)).toEqual({ production: 3, staging: 2 });

  const diff = (version, from) =>
    api.admin("GET /api/v1/agents/{name}/versions/{version}/diff", {
      params: { name: agent, version },
      query: { from },
    });
  expect((await diff(2)).changes).toMatchObject([{ direction: "wider" }]);
  expect((await diff(3)).changes).toMatchObject([{ direction: "narrower" }]);
  expect((await diff(3, 1)).changes).toEqual([]);
});

test("a publish that was based on another version is refused", async () => {
  const agent = freshName();
  await api.publish(textOf(agent, "high"));
  expect((await refusalOf(api.publish(textOf(agent, "low"), { base_version: 0 }))).status).toBe(409);
});

test("with a second person needed, nobody publishes, promotes or rolls back alone", async () => {
  const agent = freshName();
  await api.publish(textOf(agent, "low"), { environment: "staging" });
  expect((await refusalOf(api.publish(textOf(agent, "low"), { environment: "guarded" }))).status).toBe(403);
  const proposal = await propose(textOf(agent, "high"));
  expect((await refusalOf(publishAs(proposer, proposal))).status).toBe(403);
  expect(await publishAs(second, proposal)).toMatchObject({ version: 2, author: proposer.email });
  expect((await actionsOf(api, agent)).at(-1)).toMatchObject({
    actor: second.email,
    user: proposer.email,
  });
  expect((await refusalOf(api.publish(textOf(agent, "low"), { environment: "guarded" }))).status).toBe(403);
  const switchOff = { params: { name: "guarded" }, body: { second_person: false } };
  expect((await refusalOf(proposer.client("PATCH /api/v1/environments/{name}", switchOff))).status).toBe(403);
});

test("what the second person reviewed is what goes live, or nothing does", async () => {
  const agent = freshName();
  const reviewed = await propose(textOf(agent, "high"));
  const swapped = await propose(textOf(agent, "low"));
  expect((await refusalOf(publishAs(second, reviewed))).status).toBe(404);

  const body = { source: textOf(agent, "deny"), environment: "guarded" };
  await publishAs(proposer, await second.client("POST /api/v1/proposals", { body }));
  expect((await refusalOf(publishAs(second, swapped))).status).toBe(409);
  expect(await liveOf(agent)).toEqual({ guarded: 1 });
});

test("an environment is added once, and removed only while nothing uses it", async () => {
  const add = (name) => api.admin("POST /api/v1/environments", { body: { name } });
  const remove = (name) => api.admin("DELETE /api/v1/environments/{name}", { params: { name } });
  for (const name of ["used", "spare"]) await add(name);
  expect((await refusalOf(add("used"))).status).toBe(409);
  await api.publish(textOf(freshName(), "low"), { environment: "used" });
  expect((await refusalOf(remove("used"))).message).toMatch(/agents are live/);
  await remove("spare");
  expect((await api.admin("GET /api/v1/environments")).items.map(({ name }) => name)).not.toContain("spare");
});

test("guardrails ship on, tighten every agent at once, and each change is recorded", async () => {
  const agent = freshName();
  await api.publish({ agent, workspace: "/srv", tools: { read_file: { tier: "low" } }, read: { low: ["**"] } });
  const { client } = await api.runtimeKey([agent]);
  const read = async (path) =>
    (await client("POST /api/v1/decide", { body: { agent, tool: "read_file", args: { path }, request_id: "r" } }))
      .outcome;
  const save = (guardrails, revision, as = api.admin) =>
    as("PUT /api/v1/guardrails", { body: { guardrails, revision } });
  expect([await read(".env"), await read("payroll.csv")]).toEqual(["deny", "allow"]);

  const stricter = { ...DEFAULT_GUARDRAILS, read: { deny: [...DEFAULT_GUARDRAILS.read.deny, "**/payroll.*"] } };
  expect((await refusalOf(save(stricter, 0, proposer.client))).status).toBe(403);
  await save(stricter, 0);
  expect([await read(".env"), await read("payroll.csv")]).toEqual(["deny", "deny"]);
  expect((await refusalOf(save({}, 0))).status).toBe(409);
  expect((await refusalOf(save({ hosts: { deny: ["a b"] } }, 1))).errors).toMatchObject([
    { path: "guardrails.hosts.deny.0" },
  ]);
  expect((await actionsOf(api, null)).at(-1)).toMatchObject({
    action: "guardrails.change",
    detail: { added: ["read.deny: **/payroll.*"], removed: [] },
  });
});

test("anyone may read the format's JSON Schema, which tells a policy from a typo", async () => {
  const fits = new Ajv({ validateFormats: false, allowUnionTypes: true }).compile(
    await api.anonymous("GET /api/v1/policy.schema.json"),
  );
  expect([fits(shopPolicy("shop")), fits(shopPolicy("shop", { tols: {} }))]).toEqual([true, false]);
});

test("publishing pins the catalogue's schemas and ends the draft, but an earlier version comes back as it was", async () => {
  const agent = freshName();
  const bare = `agent: ${agent}\ntools:\n  tracker/get_ticket: # kept\n    tier: low\n`;
  const first = await api.publish(bare);
  await importTools(api, "tracker");
  await review(api, "tracker");

  const conditioned = `${bare}    require: { number: { min: 1, if_absent: false } }\n`;
  await saveDraft(api.admin, await readDraft(api.admin, agent), conditioned);
  await api.publish(conditioned);
  expect(await readDraft(api.admin, agent)).toMatchObject({
    changed: false,
    source: expect.stringMatching(/# kept.*input:/s),
  });
  expect(await api.publish(conditioned)).toMatchObject({ version: 2, changed: false });
  expect(await api.publish(bare, { pin: false })).toMatchObject({ version: 3, digest: first.digest });
});
