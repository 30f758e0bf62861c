import { existsSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { approve, EMAIL, openShop } from "@/tests/server/approvals/shop";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";

const api = useApi();

test("a batch answers and logs each call in order", async () => {
  const { agent, request_id, runtime, story } = await openShop(api);
  const calls = [
    ["get_order", { order: "A1" }],
    ["send_email", EMAIL],
    ["drop_database", {}],
  ].map(([tool, args]) => ({ agent, request_id, tool, args }));
  const stranger = { ...calls[0], agent: "other" };
  expect(
    (await refusalOf(runtime("POST /api/v1/decide/batch", { body: { calls: [...calls, stranger] } }))).status,
  ).toBe(403);

  const { items } = await runtime("POST /api/v1/decide/batch", { body: { calls } });
  expect(items.map(({ outcome }) => outcome)).toEqual(["allow", "approval", "deny"]);
  expect(await story()).toEqual(["decision allow", "decision approval", "decision deny"]);
});

test("a call of a tool that never went to an approver reads no approvals", async () => {
  const shop = await openShop(api);
  await shop.decide("send_email", EMAIL);
  await shop.decide("get_order", { order: "A1" });
  const query = vi.spyOn(api.services.pool, "query");
  const readsOfTask = () =>
    query.mock.calls.filter((call) => /approvals/.test(call[0].text) && JSON.stringify(call).includes(shop.request_id));

  await shop.decide("get_order", { order: "A1" });
  await shop.decide("refund", { amount: 5 });
  expect(readsOfTask()).toHaveLength(0);
  await shop.decide("send_email", EMAIL);
  expect(readsOfTask()).toHaveLength(1);
  query.mockRestore();
});

test("a rule's id changes nothing, even when it reads like a limit's", async () => {
  const shop = await openShop(api, undefined, {
    tools: { wire: { input: { type: "object" }, rules: [{ id: "limits.large", tier: "medium" }] } },
  });
  expect((await shop.decide("wire", {})).approval_status).toBe("pending");
});

const question = (agent, name, properties, id = "A1") => ({
  subject: { type: "agent", id: agent },
  action: { name },
  resource: { type: "order", id, properties },
});

test("AuthZEN: a call that needs approval is refused until it is approved, then permitted once for that resource", async () => {
  const { agent, runtime } = await openShop(api);
  const evaluate = (id) =>
    runtime("POST /access/v1/evaluation", { body: question(agent, "refund", { amount: 90 }, id) });
  const { decision, context } = await evaluate();
  expect(decision).toBe(false);
  expect(context.approval_url).toBe(`${api.url}/inbox/${context.approval_id}`);

  await approve(api.admin, context.approval_id);
  expect([(await evaluate("B2")).decision, (await evaluate()).decision, (await evaluate()).decision]).toEqual([
    false,
    true,
    false,
  ]);
});

test.each([
  [undefined, [true, false, false, true]],
  ["deny_on_first_deny", [true, false]],
  ["permit_on_first_permit", [true]],
])("AuthZEN: a batch with defaults, under %s", async (evaluations_semantic, expected) => {
  const { agent, runtime } = await openShop(api);
  const evaluations = [{}, { subject: { type: "agent", id: "other" } }, { action: {} }, {}];
  const body = { ...question(agent, "refund", { amount: 5 }), evaluations, options: { evaluations_semantic } };
  const answer = await runtime("POST /access/v1/evaluations", { body });
  expect(answer.evaluations.map(({ decision }) => decision)).toEqual(expected);
});

test("AuthZEN: discovery names endpoints that answer, and echo the request's id", async () => {
  const { agent, key } = await openShop(api);
  const found = await api.anonymous("GET /.well-known/authzen-configuration");
  for (const url of [found.access_evaluation_endpoint, found.access_evaluations_endpoint]) {
    const send = (body) =>
      fetch(url, {
        method: "POST",
        headers: { authorization: `Bearer ${key}`, "x-request-id": "42" },
        body: JSON.stringify(body),
      });
    const response = await send({ ...question(agent, "get_order", { order: "A1" }), unknown: true });
    expect([response.headers.get("x-request-id"), (await response.json()).decision]).toEqual(["42", true]);
    expect((await send({ action: { name: "get_order" } })).status).toBe(400);
  }
});

const scenario = `${process.env.GATEHOUSE_CORPUS}/authzen`;
const readScenario = (name) => JSON.parse(readFileSync(`${scenario}/${name}.json`, "utf8"));

test.skipIf(!existsSync(scenario))("AuthZEN: the working group's Todo scenario", async () => {
  const users = readScenario("users");
  const input = { type: "object", properties: { ownerID: { type: "string" } } };
  for (const [agent, { id, roles }] of Object.entries(users)) {
    const open = { input, tier: "low" };
    const own = { ...open, require: { ownerID: { equals: id, if_absent: false } } };
    const changes = roles.some((role) => role !== "viewer") && {
      can_create_todo: open,
      can_update_todo: roles.includes("evil_genius") ? open : own,
      can_delete_todo: roles.includes("admin") ? open : own,
    };
    await api.publish({ agent, tools: { can_read_user: open, can_read_todos: open, ...changes } });
  }
  const { client } = await api.runtimeKey(Object.keys(users));
  const cases = readScenario("decisions-1_0-01").evaluation;
  const { evaluations } = await client("POST /access/v1/evaluations", {
    body: { evaluations: cases.map(({ request }) => request) },
  });
  expect(evaluations.map(({ decision }) => decision)).toEqual(cases.map(({ expected }) => expected));
});
