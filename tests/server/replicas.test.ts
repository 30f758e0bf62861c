import { expect, test, vi } from "vitest";
import { createClient } from "@/lib/client";
import { actors } from "@/tests/support/actors";
import { startAgent } from "@/tests/support/agent-process";
import { ADMIN_KEY } from "@/tests/support/api";
import { createDatabase } from "@/tests/support/database";
import { nginx, startBalancer } from "@/tests/support/nginx";
import { shopPolicy } from "@/tests/support/policies";
import { startServer } from "@/tests/support/server-process";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

test.skipIf(!nginx)(
  "two replicas behind nginx lose nothing when one is killed under load",
  { timeout: 120_000 },
  async ({ onTestFinished }) => {
    const database = await createDatabase({ empty: true });
    onTestFinished(database.drop);
    const env = { DATABASE_URL: database.url, GATEHOUSE_SECRET: "s".repeat(32), GATEHOUSE_ADMIN_KEY: ADMIN_KEY };
    const [doomed, survivor] = await Promise.all([
      startServer({ env, pages: false }),
      startServer({ env, pages: false }),
    ]);
    const balancer = await startBalancer([doomed.url, survivor.url]);
    onTestFinished(() => Promise.all([balancer.stop(), doomed.stop(), survivor.stop()]));

    const policy = shopPolicy("shop", { limits: "off", breaker: "off" });
    await actors(doomed.url, ADMIN_KEY).publish(policy);
    const { admin, publish, runtimeKey } = actors(survivor.url, ADMIN_KEY);
    const key = await runtimeKey(["shop"]);
    const bundleTag = async ({ url }) =>
      (await createClient({ url, key: key.key }).raw("GET /api/v1/bundle")).headers.get("etag");
    await eventually(async () => expect(await bundleTag(doomed)).toBe(await bundleTag(survivor)));
    const agent = await startAgent({ url: balancer.url, key: key.key });
    onTestFinished(agent.stop);

    const approving = await agent.task({ agent: "shop" });
    const refunds = [101, 102, 103, 104].map((amount) => approving.call("refund", { amount }));
    const pending = async () => (await admin("GET /api/v1/approvals", { query: { status: "pending" } })).items;
    await eventually(async () => expect(await pending()).toHaveLength(4));

    const busy = await agent.task({ agent: "shop" });
    const CALLS = 600;
    for (let call = 0; call < CALLS; call++) {
      expect(await busy.call("get_order", { order: `A-${call}` })).toHaveProperty("result");
      if (call % 20 === 0) void agent.flush();
      if (call === CALLS / 2) doomed.child.kill("SIGKILL");
    }

    for (const { id } of await pending()) {
      await admin("POST /api/v1/approvals/{id}/decision", { params: { id }, body: { decision: "approve" } });
    }
    for (const refund of refunds) expect(await refund).toHaveProperty("result");
    expect(agent.ran.filter(({ tool }) => tool === "refund")).toHaveLength(4);

    await eventually(async () => {
      const { events } = await admin("GET /api/v1/requests/{request_id}", { params: { request_id: busy.requestId } });
      const orders = events.filter(({ type }) => type === "decision").map(({ args }) => args.order);
      expect(orders).toEqual(Array.from({ length: CALLS }, (_, call) => `A-${call}`));
    });

    const lookUp = async () => (await agent.task({ agent: "shop" })).call("get_order", { order: "B" });
    await publish({ ...policy, tools: { ...policy.tools, get_order: { ...policy.tools.get_order, tier: "deny" } } });
    await eventually(async () => expect(await lookUp()).toMatchObject({ refused: "denied" }));
    await admin("DELETE /api/v1/keys/{id}", { params: { id: key.id } });
    await eventually(async () => expect((await lookUp()).reason).toMatch(/revoked/));
  },
);
