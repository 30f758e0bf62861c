import { createHmac } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { blocksOf } from "@/tests/docs/manual";
import { refusalOf } from "@/tests/support/actors";
import { startMailServer, startReceiver } from "@/tests/support/receivers";
import { closing, useNotifications } from "./support";

const { api, addChannel, hook, send, testChannel } = useNotifications({
  GATEHOUSE_NOTIFY_PRIVATE_ADDRESSES: "127.0.0.1",
  GATEHOUSE_SMTP_WITHOUT_TLS: "true",
});

const MARKUP =
  '<!channel> @here <at user_id="all"></at> [pay](https://evil.example) www.evil.example &lt;\r\nBcc: x@evil.example\0\u202e\ud800';
const ACTIVE = /[<>[\]@\r\0\u202e]|\/\/|evil\.example/;

const channels = async () => (await api.admin("GET /api/v1/notifications/channels")).items;

test("a Standard Webhook passes the official verifier", async () => {
  const { receiver, channel } = await hook("webhook");
  await send({ title: "退款 needs approval" });
  const [{ body, headers }] = receiver.requests;
  expect(new Webhook(channel.secret).verify(body, headers)).toMatchObject({
    type: "approval.requested",
    data: { title: "退款 needs approval", url: `${api.url}/inbox/1` },
  });
  expect(() => new Webhook(channel.secret).verify(`${body} `, headers)).toThrow();
});

test("a Standard Webhook's body is the manual's", async () => {
  const { receiver } = await hook("webhook");
  await send({ key: "approval-1" });
  const { data, ...example } = JSON.parse(blocksOf("docs/notifications.md", "json")[0]);
  expect(receiver.requests[0].json()).toEqual({
    ...example,
    timestamp: expect.stringMatching(/^\d{4}-.*\.\d{3}Z$/),
    data: { ...data, url: `${api.url}/inbox/1`, key: expect.any(String) },
  });
});

test("410 turns a channel off", async () => {
  const { receiver } = await hook("webhook");
  receiver.answer = (response) => response.writeHead(410).end();
  await send({});
  expect(await channels()).toMatchObject([
    { enabled: false, failure: "The receiver answered 410. The channel was turned off." },
  ]);
});

test("Slack gets one link, ours, and no mention", async () => {
  const { receiver } = await hook("slack");
  await send({ title: MARKUP, text: MARKUP });
  const [title, text, ...rest] = receiver.requests[0].json().text.split("\n");
  expect(title + text).not.toMatch(ACTIVE);
  expect(text).toContain("&amp;lt;");
  expect(rest).toEqual([`<${api.url}/inbox/1|Open in Gatehouse>`]);
});

test("Slack's refusal is named and not retried", async () => {
  const { receiver } = await hook("slack");
  receiver.answer = (response) => response.writeHead(404).end("no_service");
  expect(await send({})).toMatchObject([{ status: "failed", detail: "The receiver answered 404 (no_service)." }]);
});

test("Feishu gets a signed card of plain text", async () => {
  const { receiver } = await hook("feishu", { secret: "feishu-secret" });
  await send({ title: MARKUP, text: MARKUP });
  const { timestamp, sign, card } = receiver.requests[0].json();
  expect(Math.abs(Number(timestamp) - Date.now() / 1000)).toBeLessThan(60);
  expect(sign).toBe(createHmac("sha256", `${timestamp}\nfeishu-secret`).update("").digest("base64"));
  for (const { tag, content } of [card.header.title, card.elements[0].text]) {
    expect(tag).toBe("plain_text");
    expect(content).not.toMatch(ACTIVE);
  }
  expect(card.elements[1].actions[0].url).toBe(`${api.url}/inbox/1`);
});

test.each([
  ['{"code":19021,"msg":"sign match fail"}', "failed", "Feishu answered 19021: sign match fail"],
  ['{"code":11232,"msg":"frequency limited"}', "pending", "Feishu answered 11232: frequency limited"],
  ["<html>Welcome</html>", "pending", "The answer was not Feishu's. Check the address."],
])("Feishu's %s with status 200 is no success", async (answer, status, detail) => {
  const { receiver } = await hook("feishu");
  receiver.answer = (response) => response.end(answer);
  expect(await send({})).toMatchObject([{ status, detail }]);
});

test("email goes to each of the audience alone, threads by key, and keeps text as text", async () => {
  const { mails, settings } = await closing(startMailServer());
  await addChannel({ ...settings, security: "none" });
  const { email } = await api.person(["approver"], { groups: ["finance"] });
  await send({
    title: `退款 ${MARKUP}`,
    text: MARKUP,
    key: "a",
    audience: { permission: "approvals.decide", groups: [["finance"]] },
  });
  await send(
    { title: "=?utf-8?Q?a=0Ab?=", key: "a", audience: { email: email.toUpperCase() } },
    { audience: { email: "stranger@example.com" } },
  );

  expect(mails.map(({ recipients }) => recipients)).toEqual([[email], [email]]);
  const [first, second] = mails;
  expect(first.subject).toMatch(/^退款 <!channel> .* Bcc: x@evil.example/);
  expect(first.bcc).toBeUndefined();
  expect(first.html.match(/<\w+/g)).toEqual(["<p", "<strong", "<p", "<p", "<a"]);
  expect(first.text.replace(`${api.url}/inbox/1`, "")).not.toMatch(ACTIVE);
  expect(second.subject).not.toContain("\n");
  expect(second.references).toEqual(first.references);
  expect(first.references).toMatch(/^<\w+@example.com>$/);
});

test.each([
  [450, "pending"],
  [550, "failed"],
])("a mail server's %i leaves the delivery %s", async (responseCode, status) => {
  const onRcptTo = (_address, _session, done) => done(Object.assign(new Error("No mailbox"), { responseCode }));
  await addChannel({ ...(await closing(startMailServer({ onRcptTo }))).settings, security: "none" });
  const { email } = await api.person(["approver"]);
  expect(await send({ audience: { email } })).toMatchObject([
    { status, detail: expect.stringContaining("No mailbox") },
  ]);
});

test("a redirect is not followed", async () => {
  const [{ receiver, channel }, elsewhere] = [await hook("slack"), await closing(startReceiver())];
  receiver.answer = (response) => response.writeHead(307, { Location: elsewhere.url }).end();
  expect(await testChannel(channel)).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("Redirects are not followed"),
  });
  expect(elsewhere.connections).toBe(0);
});

test("an endless answer is cut short", async () => {
  const { receiver, channel } = await hook("slack");
  receiver.answer = (response) => response.write("x".repeat(100_000));
  expect(await testChannel(channel)).toMatchObject({ kind: "test", status: "sent" });
});

test("secrets are in no answer, table or audit event", async () => {
  const feishu = await hook("feishu", { secret: "feishu-secret" });
  const { channel } = await hook("webhook");
  await addChannel({
    ...(await closing(startMailServer())).settings,
    username: "smtp-user",
    password: "smtp-password",
  });
  feishu.receiver.answer = (response) => response.writeHead(404).end("Cannot POST /hook/secret-path");
  await testChannel(feishu.channel);

  const tables = await api.services.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  const rows = await Promise.all(
    tables.map(({ tablename }) => api.services.sql(`SELECT t::text FROM "${tablename}" t`)),
  );
  const everything = JSON.stringify([rows, await channels()]);
  expect(everything).toContain("channel.add");
  for (const secret of ["feishu-secret", "secret-path", "smtp-password", channel.secret])
    expect(everything).not.toContain(secret);
});

test.each([
  [{ type: "slack", url: "hooks.example.com/x" }, "settings.url: must be an address that starts with https://"],
  [{ type: "webhook", url: "file:///tmp/x" }, "settings.url: must be an address"],
  [{ type: "email", host: "smtp.example.com:587", from: "a@example.com" }, "settings.host: must be a host"],
  [{ type: "email", host: "smtp.example.com", from: "nobody" }, "settings.from: must be an email address"],
])("refuses %j", async (settings, message) => {
  expect((await refusalOf(addChannel(settings))).message).toContain(message);
});
