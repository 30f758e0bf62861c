import { expect, test } from "vitest";
import { useApi } from "@/tests/support/api";
import { EMAIL, openShop, reject } from "./shop";

const api = useApi();

test.each([
  ["tenants", { tenant: "acme" }, { tenant: "globex" }],
  ["users", { user: "first" }, { user: "second" }],
])("two %s who chose one request id see nothing of each other's", async (_, mine, theirs) => {
  const shop = await openShop(api);
  await shop.decide("get_order", { order: "their order" }, { context: theirs });
  const ours = await shop.ask("send_email", EMAIL, { context: mine });
  await reject(api.admin, await shop.ask("send_email", EMAIL, { context: theirs }), {
    justification: "A note for them.",
  });

  expect((await shop.decide("send_email", EMAIL, { context: theirs })).reason).toContain("A note for them.");
  expect(await shop.decide("send_email", EMAIL, { context: mine })).toMatchObject({
    outcome: "approval",
    approval_id: ours,
  });
  expect((await api.admin("GET /api/v1/approvals/{id}/background", { params: { id: ours } })).steps).toEqual([]);
});
