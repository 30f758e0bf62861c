import { expect, test } from "vitest";
import { refusalOf } from "@/tests/support/actors";
import { newRequestId, useApi } from "@/tests/support/api";
import { shopPolicy } from "@/tests/support/policies";

const api = useApi();

test("over plain HTTP: publish, decide, approve, redeem once and read the story", async () => {
  await api.publish(shopPolicy("shop"));
  const { client: runtime } = await api.runtimeKey(["shop"]);
  const { client: approver } = await api.person(["approver"]);
  const request_id = newRequestId();
  const decide = (tool, args, more = {}) =>
    runtime("POST /api/v1/decide", { body: { agent: "shop", tool, args, request_id, ...more } });
  const approve = (id, more = {}) =>
    approver("POST /api/v1/approvals/{id}/decision", { params: { id }, body: { decision: "approve", ...more } });

  expect(await decide("refund", { amount: 5 })).toMatchObject({ outcome: "allow", tier: "low" });
  expect(await decide("drop_database", {})).toMatchObject({ outcome: "deny", tier: "deny" });

  const asked = await decide("refund", { amount: 900 });
  expect(asked).toMatchObject({ outcome: "approval", tier: "high", rule: "large-refund" });
  expect((await decide("refund", { amount: 900 })).approval_id).toBe(asked.approval_id);
  const pending = await approver("GET /api/v1/approvals", { query: { status: "pending" } });
  expect(pending.items).toMatchObject([{ id: asked.approval_id, tool: "refund", args: { amount: 900 }, request_id }]);

  const waiting = decide("refund", { amount: 900 }, { wait: 20, attempt_id: "first" });
  expect((await refusalOf(approve(asked.approval_id))).code).toBe("justification_required");
  await approve(asked.approval_id, { justification: "The courier confirmed that the parcel was lost." });
  expect(await waiting).toMatchObject({ outcome: "allow", approval_id: asked.approval_id });
  expect((await decide("refund", { amount: 900 }, { attempt_id: "first" })).outcome).toBe("allow");

  const { events } = await api.admin("GET /api/v1/requests/{request_id}", { params: { request_id } });
  expect(events.map((event) => `${event.type} ${event.outcome ?? event.status}`)).toEqual([
    "decision allow",
    "decision deny",
    "decision approval",
    "approval approved",
    "decision allow",
  ]);

  const again = await decide("refund", { amount: 900 }, { attempt_id: "second" });
  expect(again.outcome).toBe("approval");
  expect(again.approval_id).not.toBe(asked.approval_id);
});
