import { expect, test } from "vitest";
import { pruneDeliveries } from "@/lib/server/notifications/deliveries";
import { dispatch } from "@/lib/server/notifications/dispatch";
import { notify } from "@/lib/server/notifications/notify";
import { startApi } from "@/tests/support/api";
import { eventually, NOTICE, useNotifications } from "./support";

const { api, hook, log, queue, send, settle, skipBackOff } = useNotifications();

const titles = ({ requests }) => requests.map((request) => request.json().data.title);

test("writes nothing when there is nowhere to send", async () => {
  const waiting = await api.services.change(async (change) => {
    await notify(change, NOTICE);
    return change.tx.outboxNotice.count();
  });
  expect(waiting).toBe(0);
});

test("sends only what was committed, by itself", async () => {
  const { receiver } = await hook("webhook");
  const failing = api.services.change(async (change) => {
    await notify(change, { ...NOTICE, title: "rolled back" });
    throw new Error("no");
  });
  await expect(failing).rejects.toThrow("no");
  await queue({ title: "committed" });
  await eventually(() => expect(titles(receiver)).toEqual(["committed"]));
});

test("two replicas send each notice once", async () => {
  const { receiver } = await hook("webhook");
  const replica = await startApi({ database: api.database });
  const sent = Array.from({ length: 60 }, (_, index) => `notice ${index}`);
  await queue(...sent.map((title) => ({ title })));
  await Promise.all([dispatch(replica.services), settle()]);
  await replica.close();
  expect(titles(receiver).sort()).toEqual(sent.sort());
});

test("backs off, heeds Retry-After, keeps its id, and gives up after ten attempts", async () => {
  const { receiver } = await hook("webhook");
  const wait = ([delivery]) => (Date.parse(delivery.next_attempt_at) - Date.now()) / 1000;
  receiver.answer = (response) => response.writeHead(429, { "Retry-After": "900" }).end();
  expect(wait(await send({}))).toBeGreaterThan(850);

  receiver.answer = (response) => response.writeHead(500).end();
  const waits = [];
  for (let retry = 0; retry < 8; retry++) waits.push(wait(await skipBackOff().then(settle)));
  expect(waits).toEqual(waits.toSorted((a, b) => a - b));
  expect(waits.at(-1)).toBeGreaterThan(7 * 3600);
  expect(await skipBackOff().then(settle)).toMatchObject([
    { status: "failed", attempts: 10, detail: "The receiver answered 500." },
  ]);
  expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
  expect(receiver.requests).toHaveLength(10);
});

test("a receiver that hangs holds up no other", async () => {
  const [slow, quick] = [await hook("webhook"), await hook("webhook")];
  const held = [];
  slow.receiver.answer = (response) => held.push(response);
  await queue(...Array.from({ length: 40 }, () => ({})));
  await eventually(() => expect(quick.receiver.requests).toHaveLength(40));
  expect(held.length).toBeLessThan(3);
  slow.receiver.answer = (response) => response.end();
  for (const response of held) response.end();
  expect((await settle()).filter(({ status }) => status === "sent")).toHaveLength(80);
});

test("a later notice replaces an unsent one in a chat, but a webhook gets both", async () => {
  const [chat, webhook] = [await hook("slack"), await hook("webhook")];
  await send({ title: "first", key: "a" }, { title: "other", key: "b" }, { title: "second", key: "a" });
  expect(chat.receiver.requests.map((request) => request.json().text.split("\n")[0]).sort()).toEqual([
    "*other*",
    "*second*",
  ]);
  expect(titles(webhook.receiver).sort()).toEqual(["first", "other", "second"]);
});

test("a channel gets only its kinds, and a chat nothing that is meant for one person", async () => {
  await hook("slack", {}, { kinds: ["approval.expired"] });
  const items = await send(
    {},
    { kind: "approval.expired", audience: { email: "a@example.com" } },
    { kind: "approval.expired", title: "for all" },
  );
  expect(items).toMatchObject([{ title: "for all", status: "sent" }]);
});

test.each([
  ["PATCH", { enabled: false }, "Its channel was turned off."],
  ["DELETE", undefined, "Its channel or device was removed."],
])("%s of a channel ends its retries", async (method, body, detail) => {
  const { receiver, channel } = await hook("slack");
  receiver.answer = (response) => response.writeHead(503).end();
  await send({});
  await api.admin(`${method} /api/v1/notifications/channels/{id}`, { params: { id: channel.id }, body });
  expect(await skipBackOff().then(settle)).toMatchObject([{ status: "skipped", detail, destination: "slack" }]);
  expect(receiver.requests).toHaveLength(1);
});

test("the log pages, and is pruned of what is old and settled", async () => {
  const { receiver } = await hook("slack");
  await send({ title: "old" }, { title: "new" });
  receiver.answer = (response) => response.writeHead(503, { "Retry-After": "60" }).end();
  await send({ title: "old and waiting" });
  const { next } = await api.admin("GET /api/v1/notifications/deliveries", { query: { limit: 2 } });
  expect((await api.admin("GET /api/v1/notifications/deliveries", { query: { after: next } })).items).toMatchObject([
    { title: "old" },
  ]);

  await api.services.sql(
    `UPDATE notification_deliveries SET created_at = now() - interval '31 days' WHERE notice LIKE '%"old%'`,
  );
  await pruneDeliveries(api.services);
  expect((await log()).map(({ title }) => title)).toEqual(["old and waiting", "new"]);
});
