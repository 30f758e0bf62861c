import { expect, onTestFinished, test } from "vitest";
import { createClient } from "@/lib/client";
import { newRequestId, startApi, useApi } from "@/tests/support/api";
import { shopPolicy } from "@/tests/support/policies";

const api = useApi();

async function shop(agent, overrides) {
  await api.publish(shopPolicy(agent, overrides));
  const { key } = await api.runtimeKey([agent]);
  return (tool, args, { url = api.url, ...more } = {}) =>
    createClient({ url, key })("POST /api/v1/decide", {
      body: { agent, tool, args, request_id: newRequestId(), ...more },
    });
}

test("replicas that answer /decide at once never pass a limit between them", async () => {
  const decide = await shop("replicated", { limits: { calls_per_minute: 60 } });
  const replica = await startApi({ database: api.database });
  onTestFinished(replica.close);
  const answers = await Promise.all(
    Array.from({ length: 120 }, (_, index) =>
      decide("get_order", { order: "A1" }, { url: [api, replica][index % 2].url }),
    ),
  );
  const allowed = answers.filter(({ outcome }) => outcome === "allow").length;
  expect(allowed).toBeLessThanOrEqual(60);
  expect(allowed).toBeGreaterThanOrEqual(52);
  expect(answers.findLast(({ outcome }) => outcome === "deny").rule).toBe("limits.calls_per_minute");
});

test("a tenant's budget raises the tier, and only calls that are allowed count", async () => {
  const budgets = { refunds: { tools: ["refund"], sum: "amount", window: "1d", per: "tenant", above: { high: 100 } } };
  const decide = await shop("budgeted", { budgets });
  const refund = (amount, tenant, more) => decide("refund", { amount }, { context: { tenant }, ...more });
  const tiers = [];
  for (const amount of [-900, "50", 50, 400, 50]) tiers.push((await refund(amount, "acme")).tier);
  expect(tiers).toEqual(["deny", "deny", "low", "high", "low"]);
  expect((await refund(50, "globex")).tier).toBe("low");

  const request_id = newRequestId();
  const asked = await refund(1, "acme", { request_id });
  expect(asked).toMatchObject({ tier: "high", rule: "budgets.refunds" });
  const body = { decision: "approve", justification: "The customer was charged twice by mistake." };
  await api.admin("POST /api/v1/approvals/{id}/decision", { params: { id: asked.approval_id }, body });
  expect((await refund(1, "acme", { request_id })).outcome).toBe("allow");
});

test("each request has its own count of calls", async () => {
  const decide = await shop("tasked", { limits: { calls_per_task: 2 } });
  const outcomes = [];
  for (const request_id of ["a", "a", "a", "b"])
    outcomes.push((await decide("get_order", { order: "A1" }, { request_id })).outcome);
  expect(outcomes).toEqual(["allow", "allow", "deny", "allow"]);
});
