import { expect, test, vi } from "vitest";
import { notify } from "@/lib/server/notifications/notify";
import { useApi } from "@/tests/support/api";
import { approve, EMAIL, openShop, reject } from "./shop";

vi.mock("@/lib/server/notifications/notify", { spy: true });

const api = useApi();
const soon = (read) => expect.poll(read, { timeout: 15_000 });
const noticesOf = ({ agent }) =>
  notify.mock.calls.map(([, notice]) => notice).filter(({ title }) => title.includes(agent));

test("the breaker voids an approval, which stays void once it is restored", async () => {
  const shop = await openShop(api);
  const id = await shop.ask("send_email", EMAIL);
  await approve(api.admin, id);
  const waiting = shop.decide("refund", { amount: 90 }, { wait: 30 });
  const setLevel = (level) =>
    api.admin("PUT /api/v1/controls", { body: { scope: { agent: shop.agent }, level, reason: "A drill." } });

  await setLevel(2);
  expect((await waiting).outcome).toBe("deny");
  expect(await shop.decide("send_email", EMAIL)).toMatchObject({ outcome: "deny", rule: "breaker" });
  await setLevel(0);
  expect((await shop.decide("send_email", EMAIL)).outcome).toBe("approval");
  expect((await shop.read(id)).execution).toBe("never_ran");
});

test("approvers are told at each stage, the requester at the end, and nobody of the arguments", async () => {
  const shop = await openShop(api, { groups: ["finance"] });
  const id = await shop.ask("close_account", { customer: "C-40417" }, { context: { user: "requester@example.com" } });
  for (const [index, field] of ["remindAt", "escalateAt", "expiresAt"].entries()) {
    await api.services.db.approval.update({ where: { id }, data: { [field]: new Date() } });
    await soon(() => noticesOf(shop).length).toBeGreaterThan(index + 1);
  }
  const approvers = { permission: "approvals.decide", groups: [["finance"], []], except: ["requester@example.com"] };
  await soon(() => noticesOf(shop)).toMatchObject([
    { kind: "approval.requested", audience: approvers, path: `/inbox/${id}` },
    { kind: "approval.reminder", audience: approvers },
    { kind: "approval.escalated", audience: { permission: "people.manage" } },
    { kind: "approval.expired", audience: approvers },
    { kind: "approval.expired", audience: { email: "requester@example.com" } },
  ]);
  expect(JSON.stringify(noticesOf(shop))).not.toContain("C-40417");
});

test("a flood's notices are grouped, and hide no high-risk call", async () => {
  const shop = await openShop(api);
  for (let amount = 61; amount <= 70; amount++) await shop.ask("refund", { amount });
  await reject(
    api.admin,
    await shop.ask("close_account", { customer: "7" }, { context: { user: "requester@example.com" } }),
  );
  expect(noticesOf(shop).map(({ title }) => title.replace(shop.agent, "shop"))).toEqual([
    ...Array(3).fill("shop wants to use refund"),
    "shop has made 4 or more requests",
    "shop has made 8 or more requests",
    "shop wants to use close_account",
    "The request of shop to use close_account was rejected",
  ]);
});
