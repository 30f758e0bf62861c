import { beforeAll, expect, test } from "vitest";
import { createClient } from "@/lib/client";
import { readPolicy } from "@/lib/policy";
import { refusalOf } from "@/tests/support/actors";
import { newRequestId, useApi } from "@/tests/support/api";
import { shopPolicy } from "@/tests/support/policies";
import { approve, approverToken, EMAIL, openShop, reject, WHY } from "./shop";

const api = useApi();
const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const people = {};

beforeAll(async () => {
  for (const [name, groups] of Object.entries({
    support: ["support"],
    finance: ["finance", "acme"],
    lead: ["finance"],
  })) {
    people[name] = createClient({ url: api.url, key: await approverToken(api, `${name}@example.com`, groups) });
  }
});

test("high needs a real justification, from someone who did not start the task, and never in bulk", async () => {
  const shop = await openShop(api);
  const context = { user: "Support@Example.com" };
  const [high, medium] = [
    await shop.ask("refund", { amount: 900 }, { context }),
    await shop.ask("refund", { amount: 90 }, { context }),
  ];

  for (const justification of [undefined, "   ", "looks good to me, approved"]) {
    expect((await refusalOf(approve(people.finance, high, { justification }))).code).toBe("justification_required");
  }
  expect((await refusalOf(approve(people.support, high, WHY))).message).toContain("You started this task");
  expect((await refusalOf(approve(people.support, medium, { ...WHY, args: { amount: 800 } }))).status).toBe(403);

  const body = { ids: [high, medium], decision: "approve", ...WHY };
  expect(await people.finance("POST /api/v1/approvals/decisions", { body })).toEqual({
    answered: [medium],
    refused: [{ id: high, reason: "A high-risk call is never approved in bulk." }],
  });
  expect((await approve(people.finance, high, { justification: "已电话核实客户" })).status).toBe("approved");
});

test("groups, also by tenant, decide who sees and answers a request", async () => {
  const shop = await openShop(api, { groups: ["support"], high: { groups: ["finance"], tenants: { acme: ["acme"] } } });
  const medium = await shop.ask("refund", { amount: 90 });
  const high = await shop.ask("refund", { amount: 900 });
  const acme = await shop.ask("refund", { amount: 900 }, { context: { tenant: "acme" } });
  const inbox = async (client) =>
    (await client("GET /api/v1/approvals", { query: { agent: shop.agent, order: "oldest" } })).items.map(
      ({ id }) => id,
    );

  expect(await inbox(people.support)).toEqual([medium]);
  expect(await inbox(people.lead)).toEqual([high]);
  expect(await inbox(people.finance)).toEqual([high, acme]);
  expect(await inbox(api.admin)).toHaveLength(3);
  expect((await refusalOf(approve(people.lead, acme, WHY))).message).toBe(
    "Only members of acme may answer this request.",
  );
  expect((await refusalOf(reject(api.admin, medium))).status).toBe(403);
  expect((await refusalOf(approve(people.support, medium, { ...WHY, args: { amount: 800 } }))).message).toContain(
    "finance",
  );
  expect((await approve(people.finance, acme, WHY)).status).toBe("approved");
});

test("a quorum takes different people, who all approve the same call", async () => {
  const shop = await openShop(api, { quorum: 2 });
  const id = await shop.ask("refund", { amount: 400 });
  const { digest } = await approve(people.support, id);
  expect(await refusalOf(approve(people.support, id))).toMatchObject({
    status: 409,
    message: expect.stringContaining("You approved this on"),
  });

  const edited = await approve(people.finance, id, { args: { amount: 300 } });
  expect(edited).toMatchObject({ status: "pending", edited_args: { amount: 300 } });
  expect((await shop.decide("refund", { amount: 400 })).approval_status).toBe("pending");
  for (const stale of [{ digest }, {}]) {
    expect((await refusalOf(approve(people.lead, id, stale))).message).toContain(
      "finance@example.com edited this call",
    );
  }
  const done = await approve(people.support, id, { digest: edited.digest });
  expect(done).toMatchObject({ status: "approved", decided_by: "finance@example.com and support@example.com" });
});

test("a call that needs a passkey is not approved without one, nor can a token add one", async () => {
  const shop = await openShop(api, { passkey: true });
  expect((await refusalOf(approve(people.support, await shop.ask("send_email", EMAIL)))).message).toContain("passkey");
  expect((await refusalOf(people.support("POST /api/v1/me/passkeys/options", { body: {} }))).status).toBe(403);
});

test.each([300, 30])(
  "after an edit to %d, the call gets the edit, and only that call is allowed, once",
  async (amount) => {
    const shop = await openShop(api);
    const id = await shop.ask("refund", { amount: 400 });
    await approve(people.support, id, { args: { amount } });

    for (const _ of [1, 2]) {
      expect(await shop.decide("refund", { amount: 400 })).toMatchObject({
        outcome: "deny",
        approved_args: { amount },
      });
    }
    expect(await shop.decide("refund", { amount })).toMatchObject({ outcome: "allow", approval_id: id });
    expect(await shop.story()).toEqual(["decision approval", "approval approved", "decision deny", "decision allow"]);
    expect((await shop.decide("refund", { amount })).approval_id).not.toBe(id);
    expect((await shop.decide("refund", { amount: 400 })).outcome).toBe("approval");
    expect(await shop.read(id)).toMatchObject({ status: "used", args: { amount: 400 }, edited_args: { amount } });
  },
);

test("an edit is judged again with the facts of the call", async () => {
  const shop = await openShop(api, undefined, {
    workspace: "/srv",
    tools: { write_file: { tier: "medium" } },
    write: { low: ["**"] },
  });
  const id = await shop.ask("write_file", { path: "reports/a.md" }, { scope: { write: { low: ["reports/**"] } } });
  for (const args of [{ path: "src/a.ts" }, { path: "reports/a.md", mode: 1 }, null, [], "text"]) {
    expect((await refusalOf(approve(people.support, id, { args }))).status).toBe(422);
  }
  expect((await approve(people.support, id, { args: { path: "reports/b.md" } })).status).toBe("approved");
});

test("an edit gets the ceremony of the stricter of the two calls", async () => {
  const shop = await openShop(api, { high: { quorum: 2 } });
  for (const [asked, amount] of [
    [90, 800],
    [900, 20],
  ]) {
    const id = await shop.ask("refund", { amount: asked });
    expect((await refusalOf(approve(people.support, id, { args: { amount } }))).code).toBe("justification_required");
    expect(await approve(people.support, id, { args: { amount }, ...WHY })).toMatchObject({
      status: "pending",
      tier: "high",
      quorum: 2,
    });
  }
});

test("an approver sees the real arguments but no secret, and the secret survives their edit", async () => {
  const shop = await openShop(api);
  const args = { to: "customer@example.com", text: `Your token is ${TOKEN} from today.` };
  const id = await shop.ask("send_email", args);
  const shown = (await shop.read(id)).args;
  expect(shown).toEqual({ to: args.to, text: expect.stringMatching(/^Your token is \[REDACTED:\w+\] from today\.$/) });

  const answer = await approve(people.support, id, { args: { ...shown, text: shown.text.replace("today", "Monday") } });
  expect((await shop.decide("send_email", args)).approved_args).toEqual({
    ...args,
    text: args.text.replace("today", "Monday"),
  });
  const row = await api.services.db.approval.findUnique({ where: { id } });
  expect(JSON.stringify([answer, row, await shop.events()])).not.toContain(TOKEN);
});

test("a command can't hide from the approver inside what is masked as a secret", async () => {
  const shop = await openShop(api, undefined, {
    workspace: "/srv",
    tools: { Bash: { tier: "low" } },
    commands: { otherwise: "medium" },
  });
  const effectsOf = async (command) => (await shop.read(await shop.ask("Bash", { command }))).hidden_effects;
  expect(await effectsOf('deploy --password "a1b2c3 $(sync) d4e5"')).toEqual(["Runs sync", "Runs deploy"]);
  expect(await effectsOf("deploy --password 'a1b2c3 ;d4e5'")).toEqual(["Runs deploy"]);
  expect(await effectsOf("deploy; sync")).toEqual([]);
});

test("a request's background has its task's story and similar answers", async () => {
  const shop = await openShop(api);
  await reject(people.support, await shop.ask("refund", { amount: 70 }, { request_id: newRequestId() }), {
    justification: "Duplicate.",
  });
  const about = { time: new Date().toISOString(), agent: shop.agent, request_id: shop.request_id };
  const events = [
    { ...about, seq: 1, type: "input", text: "Refund my order." },
    { ...about, seq: 2, type: "plan", steps: [{ tool: "refund" }] },
  ];
  await shop.runtime("POST /api/v1/events", { body: { stream: shop.agent, events } });
  await shop.decide("get_order", { order: "A1" });
  const id = await shop.ask("refund", { amount: 90 });

  expect(await people.lead("GET /api/v1/approvals/{id}/background", { params: { id } })).toMatchObject({
    input: "Refund my order.",
    plan: [{ tool: "refund" }],
    steps: [{ tool: "get_order", outcome: "allow" }],
    similar: [{ status: "rejected", args: { amount: 70 }, justification: "Duplicate." }],
  });
  expect((await people.lead("GET /api/v1/approvals/low-risk")).items[0]).toMatchObject({ tool: "get_order" });
});

test("a rule that is always approved gets a suggestion, which a draft accepts", async () => {
  const shop = await openShop(api);
  const ids = [];
  for (let amount = 60; amount < 80; amount++) ids.push(await shop.ask("refund", { amount }));
  await people.lead("POST /api/v1/approvals/decisions", { body: { ids, decision: "approve" } });
  await reject(people.support, await shop.ask("send_email", EMAIL));
  const read = () => api.admin("GET /api/v1/approvals/fatigue");

  const { rules, approvers } = await read();
  const [refund, email] = rules.filter(({ agent }) => agent === shop.agent);
  expect(email).toMatchObject({ approved: 0, rejected: 1, suggestion: null });
  expect(refund).toMatchObject({ approved: 20, rejected: 0, suggestion: { tier: "low" } });
  expect(approvers.find(({ email }) => email === "lead@example.com").signs).toEqual([
    "20 of 20 approvals were made in bulk.",
  ]);

  const params = { environment: "production", agent: shop.agent };
  await api.admin("POST /api/v1/drafts/edits", {
    body: { environment: "production", drafts: [{ agent: shop.agent, edits: refund.suggestion.edits }] },
  });
  const { source } = await api.admin("GET /api/v1/drafts/{environment}/{agent}", { params });
  expect(readPolicy(source).policy.decide({ tool: "refund", args: { amount: 90 } }).tier).toBe("low");
  expect((await shop.decide("refund", { amount: 90 })).tier).toBe("medium");

  const widened = shopPolicy(shop.agent).tools;
  widened.refund.rules[1].when.amount.max = 499;
  await shop.publish({ tools: widened });
  expect((await read()).rules.find(({ agent }) => agent === shop.agent).suggestion).toBeNull();
});

test.each([
  [{ remind_after: "2d" }, "shorter than the expiry"],
  [{ expires_in: "9999999d" }, "at most 90d"],
  [{ quorum: 2, high: { quorum: 1 } }, "must not be less"],
  [{ groups: [] }, "groups"],
])("the approvals section %j is refused", async (approvals, words) => {
  expect(JSON.stringify((await refusalOf(api.publish(shopPolicy("bad", { approvals })))).errors)).toContain(words);
});
