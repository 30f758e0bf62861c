import { describe, expect, it } from "vitest";
import { refusalOf } from "@/tests/support/actors";
import { newRequestId, useApi } from "@/tests/support/api";
import { shopPolicy } from "@/tests/support/policies";

const api = useApi();
const set = (body, client = api.admin) => client("PUT /api/v1/controls", { body });

async function shop(agent) {
  await api.publish(shopPolicy(agent));
  const { client } = await api.runtimeKey([agent]);
  const outcome = async (tool, args, more) =>
    (await client("POST /api/v1/decide", { body: { agent, tool, args, request_id: newRequestId(), ...more } })).outcome;
  return {
    client,
    read: (more) => outcome("get_order", { order: "A1" }, more),
    refund: (more) => outcome("refund", { amount: 5 }, more),
  };
}

describe("manual controls", () => {
  it("lets an approver tighten, and only an admin with a reason restore", async () => {
    const { read, refund } = await shop("levels");
    const approver = await api.person(["approver"]);
    const scope = { agent: "levels" };
    await set({ scope, level: 2 }, approver.client);
    expect([await read(), await refund()]).toEqual(["allow", "deny"]);

    expect((await refusalOf(set({ scope, level: 0, reason: "Fine" }, approver.client))).status).toBe(403);
    expect((await refusalOf(set({ scope, level: 1, reason: " " }))).code).toBe("justification_required");
    await set({ scope, level: 0, reason: "The loop is fixed" });
    expect(await refund()).toBe("allow");
  });

  it("stops one task, and says so on its timeline", async () => {
    const { read } = await shop("one-task");
    const request_id = newRequestId();
    await set({ scope: { request_id }, level: 3, reason: "Wrong customer" });
    expect([await read({ request_id }), await read()]).toEqual(["deny", "allow"]);
    const { events } = await api.admin("GET /api/v1/requests/{request_id}", { params: { request_id } });
    expect(events.find(({ type }) => type === "breaker")).toMatchObject({ status: "level 3", detail: { level: 3 } });
  });

  it("stops everything, and shows which runtimes have applied that", async () => {
    const { read, client } = await shop("everything");
    const report = (id, controls_digest) =>
      client("PUT /api/v1/runtimes/{id}", {
        params: { id },
        body: { name: id, kind: "sdk", loaded: {}, controls_digest },
      });
    const digest = async () => JSON.parse((await client("GET /api/v1/bundle")).head.payload).controls_digest;
    await report("asleep", await digest());
    await set({ scope: {}, level: 3 });
    await report("awake", await digest());

    expect(await read()).toBe("deny");
    const { items } = await api.admin("GET /api/v1/controls");
    expect(items[0]).toMatchObject({ scope: {}, applied: 1, not_applied: [{ id: "asleep" }] });
    await set({ scope: {}, level: 0, reason: "A drill" });
    expect(await read()).toBe("allow");
  });

  it("refuses what would stop or restore nothing", async () => {
    await shop("spelt");
    for (const body of [
      { scope: { agent: "mispelt" }, level: 3 },
      { environment: "nowhere", scope: {}, level: 3 },
      { scope: { agent: "spelt" }, level: 0 },
    ]) {
      expect((await refusalOf(set(body))).status).toBe(404);
    }
    expect((await refusalOf(set({ scope: { agnet: "spelt" }, level: 3 }))).status).toBe(400);
  });
});
