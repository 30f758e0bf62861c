import ipaddr from "ipaddr.js";
import { expect, test } from "vitest";
import { whyUnreachable } from "@/lib/server/notifications/senders/reach";
import { readSettings } from "@/lib/server/platform/settings";
import { refusalOf } from "@/tests/support/actors";
import { startMailServer, startReceiver } from "@/tests/support/receivers";
import { closing, useNotifications } from "./support";

const { api, addChannel, phone, send, testChannel } = useNotifications({
  GATEHOUSE_NOTIFY_PRIVATE_ADDRESSES: "",
  GATEHOUSE_SMTP_WITHOUT_TLS: "",
});

const REFUSED = { status: "failed", detail: expect.stringContaining("GATEHOUSE_NOTIFY_PRIVATE_ADDRESSES") };

test.each([
  "http://127.0.0.1",
  "https://127.0.0.1",
  "http://localhost",
  "https://localhost",
  "http://[::ffff:127.0.0.1]",
])("makes no connection to %s", async (origin) => {
  const receiver = await closing(startReceiver());
  const channel = await addChannel({ type: "webhook", url: receiver.url.replace("http://127.0.0.1", origin) });
  expect(await testChannel(channel)).toMatchObject(REFUSED);
  expect(receiver.connections).toBe(0);
});

test("pushes to no private address", async () => {
  const { receiver } = await phone(await api.person(["approver"]));
  expect(await send({})).toMatchObject([REFUSED]);
  expect(receiver.connections).toBe(0);
});

test.each([
  "10.0.0.1",
  "172.16.0.1",
  "192.168.1.1",
  "169.254.1.1",
  "100.64.0.1",
  "0.0.0.0",
  "224.0.0.1",
  "::",
  "::1",
  "fe80::1",
  "fd00::1",
  "::ffff:10.0.0.1",
  "64:ff9b::a00:1",
  "2002:a00:1::",
  "::a00:1",
])("%s is not public", (address) => expect(whyUnreachable(address, "https:", [])).toContain("not a public address"));

test("a public address needs https, and the operator's ranges open nothing else", () => {
  const allowed = [ipaddr.parseCIDR("10.1.0.0/16")];
  expect(whyUnreachable("8.8.8.8", "https:", [])).toBeUndefined();
  expect(whyUnreachable("2606:4700::1", "https:", allowed)).toBeUndefined();
  expect(whyUnreachable("8.8.8.8", "http:", allowed)).toContain("https://");
  expect(whyUnreachable("10.1.2.3", "http:", allowed)).toBeUndefined();
  expect(whyUnreachable("10.2.2.3", "https:", allowed)).toBeDefined();
});

test("a misspelt setting stops the server from starting", () => {
  expect(() => readSettings({ GATEHOUSE_NOTIFY_PRIVATE_ADDRESSES: "true" }, "/")).toThrow(
    "must be IP addresses or ranges",
  );
});

test("mail is sent neither without TLS nor to a server whose certificate is not trusted", async () => {
  const plain = await closing(startMailServer());
  const untrusted = await closing(startMailServer({ disabledCommands: [] }));
  expect((await refusalOf(addChannel({ ...plain.settings, security: "none" }))).message).toContain(
    "GATEHOUSE_SMTP_WITHOUT_TLS",
  );
  for (const settings of [plain.settings, { ...plain.settings, security: "tls" }, untrusted.settings]) {
    expect(await testChannel(await addChannel(settings))).toMatchObject({ status: "failed" });
  }
  expect([...plain.mails, ...untrusted.mails]).toEqual([]);
});
