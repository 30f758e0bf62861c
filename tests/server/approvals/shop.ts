import { randomUUID } from "node:crypto";
import { createClient } from "@/lib/client";
import { daysFromNow, hashToken, newToken } from "@/lib/server/access/tokens";
import { shopPolicy } from "@/tests/support/policies";

export const WHY = { justification: "The courier confirmed that the parcel was lost." };
export const EMAIL = { to: "customer@example.com", text: "Your refund is on its way." };

/** An agent of its own, with one task under way. */
export async function openShop(api, approvals = undefined, overrides = {}) {
  const agent = `shop-${randomUUID().slice(0, 8)}`;
  const publish = (more = {}) => api.publish(shopPolicy(agent, { approvals, ...overrides, ...more }));
  await publish();
  const { key, client: runtime } = await api.runtimeKey([agent]);
  const request_id = `request-${randomUUID()}`;
  const decideAt =
    (url) =>
    (tool, args, more = {}) =>
      createClient({ url, key })("POST /api/v1/decide", { body: { agent, tool, args, request_id, ...more } });
  const decide = decideAt(api.url);
  const events = async () => (await api.admin("GET /api/v1/requests/{request_id}", { params: { request_id } })).events;
  return {
    agent,
    key,
    runtime,
    request_id,
    publish,
    decide,
    decideAt,
    events,
    ask: async (...call) => (await decide(...call)).approval_id,
    story: async () => (await events()).map((event) => `${event.type} ${event.outcome ?? event.status}`),
    read: (id, reader = api.admin) => reader("GET /api/v1/approvals/{id}", { params: { id } }),
  };
}

const answer =
  (decision) =>
  (client, id, more = {}) =>
    client("POST /api/v1/approvals/{id}/decision", { params: { id }, body: { decision, ...more } });

export const approve = answer("approve");
export const reject = answer("reject");

/** An approver with a personal token and no password, which takes long to hash. */
export async function approverToken(api, email, groups = []) {
  const token = newToken("personal");
  const key = {
    name: "test",
    tokenHash: hashToken(token),
    hint: "",
    roles: ["approver"],
    agents: [],
    expiresAt: daysFromNow(1),
  };
  await api.services.db.user.create({
    data: { email, name: "Approver", roles: ["approver"], groups, tokens: { create: key } },
  });
  return token;
}
