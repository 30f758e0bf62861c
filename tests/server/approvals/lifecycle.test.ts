import { expect, test } from "vitest";
import { createClient } from "@/lib/client";
import { refusalOf } from "@/tests/support/actors";
import { ADMIN_KEY, newRequestId, startApi, useApi } from "@/tests/support/api";
import { approve, approverToken, EMAIL, openShop, reject, WHY } from "./shop";

const api = useApi();
const soon = (read) => expect.poll(read, { timeout: 15_000 });
const stored = (id) => api.services.db.approval.findUnique({ where: { id } });
const backdate = (id, field) => api.services.db.approval.update({ where: { id }, data: { [field]: new Date() } });

test("polls find one request and log it once, and it is bound to the exact call", async () => {
  const shop = await openShop(api);
  const id = await shop.ask("send_email", EMAIL);
  expect(await shop.ask("send_email", { text: EMAIL.text, to: EMAIL.to }, { wait: 0.05 })).toBe(id);
  await approve(api.admin, id);

  const others = [
    shop.decide("send_email", { ...EMAIL, text: "Something else." }),
    shop.decide("send_email", EMAIL, { request_id: newRequestId() }),
    shop.decide("send_email", EMAIL, { context: { tenant: "other" } }),
  ];
  for (const other of await Promise.all(others)) expect(other.outcome).toBe("approval");
  for (const _ of [1, 2]) expect((await shop.decide("send_email", EMAIL, { attempt_id: "a" })).outcome).toBe("allow");

  const own = (await shop.events()).filter((event) => event.approval_id === id);
  expect(own.map((event) => event.outcome ?? event.status)).toEqual(["approval", "approved", "allow"]);
  expect(own.at(-1).reason).toBe("An approver approved this call.");
  expect(await stored(id)).toMatchObject({ status: "used", sealedCall: null, sealedBrief: null });
});

test("50 racing approvers and 50 racing redemptions, on two replicas, give one decision and one execution", async () => {
  const replica = await startApi({ database: api.database });
  try {
    const shop = await openShop(api);
    const id = await shop.ask("send_email", EMAIL);
    const urls = Array.from({ length: 50 }, (_, index) => [api.url, replica.url][index % 2]);
    const tokens = [];
    for (const index of urls.keys()) tokens.push(await approverToken(api, `racer-${index}@example.com`));

    const answers = await Promise.allSettled(
      urls.map((url, index) => approve(createClient({ url, key: tokens[index] }), id)),
    );
    const [winner, ...more] = answers.filter(({ status }) => status === "fulfilled");
    expect(more).toEqual([]);
    for (const { reason } of answers.filter(({ status }) => status === "rejected")) {
      expect(reason).toMatchObject({
        status: 409,
        message: expect.stringContaining(`${winner.value.decided_by} already approved this call on 20`),
      });
    }

    const calls = await Promise.all(
      urls.map((url, index) => shop.decideAt(url)("send_email", EMAIL, { attempt_id: `try-${index}` })),
    );
    expect(calls.filter(({ outcome }) => outcome === "allow")).toHaveLength(1);
    expect(new Set(calls.map((call) => call.approval_id)).size).toBe(2);
    expect((await shop.story()).sort()).toEqual([
      "approval approved",
      "decision allow",
      "decision approval",
      "decision approval",
    ]);
  } finally {
    await replica.stop();
  }
});

test("a server that starts later honours what was approved and rejected before it", async () => {
  const shop = await openShop(api);
  await approve(api.admin, await shop.ask("send_email", EMAIL));
  await reject(api.admin, await shop.ask("refund", { amount: 90 }));
  const waitingFor = await shop.ask("close_account", { customer: "7" });
  const later = await startApi({ database: api.database });
  try {
    expect((await shop.decideAt(later.url)("send_email", EMAIL)).outcome).toBe("allow");
    expect((await shop.decideAt(later.url)("refund", { amount: 5 })).outcome).toBe("deny");

    const waiting = shop.decide("close_account", { customer: "7" }, { wait: 30 });
    await soon(async () => (await shop.read(waitingFor)).agent_waiting).toBe(true);
    await approve(createClient({ url: later.url, key: ADMIN_KEY }), waitingFor, WHY);
    expect((await waiting).outcome).toBe("allow");
  } finally {
    await later.stop();
  }
});

test("a rejection gives the agent the note, and denies the tool for the rest of the task", async () => {
  const shop = await openShop(api);
  const [id, sibling] = [await shop.ask("refund", { amount: 90 }), await shop.ask("refund", { amount: 95 })];
  await reject(api.admin, id, { justification: "It was refunded already." });

  for (const amount of [90, 95, 5]) {
    const answer = await shop.decide("refund", { amount }, { attempt_id: "same" });
    expect(answer).toMatchObject({ outcome: "deny", approval_status: "rejected", retry_allowed: false });
    expect(answer.reason).toContain("It was refunded already.");
  }
  expect((await shop.read(sibling)).status).toBe("void");
  expect((await shop.decide("get_order", { order: "A1" })).outcome).toBe("allow");
  expect((await shop.decide("refund", { amount: 5 }, { request_id: newRequestId() })).outcome).toBe("allow");
  expect((await refusalOf(approve(api.admin, id))).message).toMatch(
    /already rejected this call on \d{4}-\d\d-\d\d at /,
  );
});

test("an invited retry may ask again, but not for the same call", async () => {
  const shop = await openShop(api);
  await reject(api.admin, await shop.ask("refund", { amount: 90 }), { allow_retry: true });
  for (const _ of [1, 2]) {
    expect(await shop.decide("refund", { amount: 90 }, { attempt_id: "a" })).toMatchObject({
      outcome: "deny",
      retry_allowed: true,
    });
  }
  expect((await shop.decide("refund", { amount: 60 })).outcome).toBe("approval");
  expect(await shop.story()).toEqual(["decision approval", "approval rejected", "decision deny", "decision approval"]);
});

test("an approval is void once the policy denies the call, and stays void", async () => {
  const shop = await openShop(api);
  const [approved, tapped, untouched] = [
    await shop.ask("send_email", EMAIL),
    await shop.ask("refund", { amount: 90 }),
    await shop.ask("refund", { amount: 91 }),
  ];
  await approve(api.admin, approved);
  await shop.publish({ tools: {} });

  expect((await shop.decide("send_email", EMAIL)).outcome).toBe("deny");
  expect((await refusalOf(approve(api.admin, tapped))).message).toContain("The call is now denied.");
  await soon(async () => (await shop.read(untouched)).status).toBe("void");
  await shop.publish();
  expect((await shop.decide("send_email", EMAIL)).outcome).toBe("approval");
  expect(await shop.read(approved)).toMatchObject({ status: "void", execution: "never_ran" });
});

test("an approval given for less than the call now needs is asked for again", async () => {
  const shop = await openShop(api);
  const id = await shop.ask("send_email", EMAIL);
  await approve(api.admin, id);
  const again = await shop.decide("send_email", EMAIL, { min_tier: "high" });
  expect(again).toMatchObject({ outcome: "approval", tier: "high" });
  expect(again.approval_id).not.toBe(id);
  expect(await shop.decide("send_email", EMAIL)).toMatchObject({ approval_id: again.approval_id, tier: "high" });
});

test("a request is reminded, escalated and expired; the waiting agent is told, and its arguments are erased", async () => {
  const shop = await openShop(api, { groups: ["support"], escalate_to: ["managers"] });
  const manager = await api.person(["approver"], { groups: ["managers"] });
  const id = await shop.ask("send_email", EMAIL);
  const waiting = shop.decide("send_email", EMAIL, { wait: 50 });
  expect((await refusalOf(shop.read(id, manager.client))).status).toBe(403);

  await backdate(id, "remindAt");
  await soon(shop.story).toContain("approval reminded");
  await backdate(id, "escalateAt");
  await soon(shop.story).toContain("approval escalated");
  expect((await shop.read(id, manager.client)).cannot_approve).toBeNull();

  await backdate(id, "expiresAt");
  expect((await refusalOf(approve(manager.client, id))).message).toContain("The request expired on");
  expect(await waiting).toMatchObject({ outcome: "deny", approval_status: "expired" });
  await soon(() => stored(id)).toMatchObject({ status: "expired", sealedCall: null, sealedBrief: null });
  expect(await shop.ask("send_email", EMAIL)).not.toBe(id);
});

test("the record tells approved and ran from approved and never ran", async () => {
  const shop = await openShop(api);
  const [ran, forgotten] = [await shop.ask("refund", { amount: 90 }), await shop.ask("send_email", EMAIL)];
  expect((await approve(api.admin, ran)).execution).toBe("not_yet");
  await shop.decide("refund", { amount: 90 });
  expect((await shop.read(ran)).execution).toBe("started");
  const { agent, request_id } = shop;
  const result = {
    type: "result",
    seq: 1,
    time: new Date().toISOString(),
    agent,
    request_id,
    approval_id: ran,
    status: "ok",
  };
  await shop.runtime("POST /api/v1/events", { body: { stream: agent, events: [result] } });
  expect((await shop.read(ran)).execution).toBe("ran");

  await approve(api.admin, forgotten);
  await backdate(forgotten, "expiresAt");
  expect((await shop.read(forgotten)).execution).toBe("never_ran");
  await soon(async () => (await shop.events()).at(-1).reason).toContain("and never ran");
});

test("a cancelled task withdraws its own requests, and its poll is told", async () => {
  const shop = await openShop(api);
  const [mine, others] = [
    await shop.ask("send_email", EMAIL, { task_id: "a" }),
    await shop.ask("refund", { amount: 90 }, { task_id: "b" }),
  ];
  const waiting = shop.decide("send_email", EMAIL, { task_id: "a", wait: 30 });
  const body = { agent: shop.agent, request_id: shop.request_id, task_id: "a" };
  expect((await refusalOf((await openShop(api)).runtime("POST /api/v1/approvals/withdraw", { body }))).status).toBe(
    403,
  );

  expect(await shop.runtime("POST /api/v1/approvals/withdraw", { body })).toEqual({ withdrawn: 1 });
  expect(await waiting).toMatchObject({ outcome: "deny", approval_status: "withdrawn" });
  expect((await refusalOf(approve(api.admin, mine))).message).toContain("withdrew the request");
  expect((await shop.read(others)).status).toBe("pending");
});

test("an agent that hangs up is shown as gone, and its approval is kept for it", async () => {
  const shop = await openShop(api);
  const id = await shop.ask("send_email", EMAIL);
  const hangUp = new AbortController();
  const body = { agent: shop.agent, request_id: shop.request_id, tool: "send_email", args: EMAIL, wait: 50 };
  shop.runtime("POST /api/v1/decide", { body, signal: hangUp.signal }).catch(() => {});
  await soon(async () => (await shop.read(id)).agent_waiting).toBe(true);
  hangUp.abort();
  await soon(async () => (await shop.read(id)).agent_waiting).toBe(false);
  await approve(api.admin, id);
  expect((await shop.decide("send_email", EMAIL)).outcome).toBe("allow");
});

test("a flood is capped, even when it comes at once from many tasks", async () => {
  const shop = await openShop(api, { max_pending: 3 });
  const flood = await Promise.all(
    Array.from({ length: 10 }, () => shop.decide("send_email", EMAIL, { request_id: newRequestId() })),
  );
  expect(flood.filter(({ outcome }) => outcome === "approval")).toHaveLength(3);
  expect(flood.filter(({ rule }) => rule === "approvals.max_pending")).toHaveLength(7);
});

test("a page of the inbox loses nothing when the request at its end is answered", async () => {
  const shop = await openShop(api);
  const ids = [await shop.ask("refund", { amount: 61 }), await shop.ask("refund", { amount: 62 })];
  const query = { status: "pending", agent: shop.agent, order: "oldest", limit: 1 };
  const { next } = await api.admin("GET /api/v1/approvals", { query });
  await approve(api.admin, ids[0]);
  expect((await api.admin("GET /api/v1/approvals", { query: { ...query, after: next } })).items).toMatchObject([
    { id: ids[1] },
  ]);
});

test.each([
  ['"args":{"amount":9007199254740993}', "args.amount"],
  ['"args":{"amount":90},"context":{"accounts":[-9007199254740993]}', "context.accounts.0"],
])("a number that JSON would round is never put to an approver: %s", async (fields, path) => {
  const { agent, runtime } = await openShop(api);
  const body = `{"agent":"${agent}","request_id":"r","tool":"refund",${fields}}`;
  const answer = await (await runtime.raw("POST /api/v1/decide", { body })).json();
  expect(answer).toMatchObject({ outcome: "deny", reason: expect.stringContaining(path) });
});
