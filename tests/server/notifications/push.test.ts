import { createPublicKey, verify } from "node:crypto";
import { expect, test } from "vitest";
import { refusalOf } from "@/tests/support/actors";
import { useNotifications } from "./support";

const { api, phone, send, settle, skipBackOff } = useNotifications();

const devicesOf = async (person) => (await person.client("GET /api/v1/me/devices")).items;

test("a push is encrypted for the device and signed with the key that it subscribed to", async () => {
  const person = await api.person(["approver"]);
  const { receiver, pushes } = await phone(person);
  await send({ key: "a" });
  await send({ kind: "approval.answered", title: "退".repeat(9000), text: "😀".repeat(9000), key: "a" });

  const [first, second] = pushes();
  expect(first).toMatchObject({ title: "support wants to use issue_refund", path: "/inbox/1", silent: false });
  expect(second).toMatchObject({ tag: first.tag, silent: true });
  expect(receiver.requests[1].body.length).toBeLessThanOrEqual(4096);

  const { public_key } = await person.client("GET /api/v1/me/devices");
  const point = Buffer.from(public_key, "base64url");
  const [x, y] = [point.toString("base64url", 1, 33), point.toString("base64url", 33)];
  const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  const [, signed, signature] = /^vapid t=(.+)\.([\w-]+), k=/.exec(receiver.requests[0].headers.authorization);
  expect(
    verify("sha256", Buffer.from(signed), { key, dsaEncoding: "ieee-p1363" }, Buffer.from(signature, "base64url")),
  ).toBe(true);
});

test("reaches only those with the permission, in a group of each list, and not excepted", async () => {
  const people = await Promise.all([
    api.person(["approver"], { groups: ["finance", "acme"] }),
    api.person(["approver"], { groups: ["finance"] }),
    api.person(["auditor"], { groups: ["finance", "acme"] }),
    api.person(["approver"], { groups: ["finance", "acme"] }),
  ]);
  const phones = await Promise.all(people.map(phone));
  await send({
    audience: {
      permission: "approvals.decide",
      groups: [["legal", "finance"], ["acme"], []],
      except: [people[3].email],
    },
  });
  expect(phones.map(({ pushes }) => pushes().length)).toEqual([1, 0, 0, 0]);
});

test("someone who loses the role gets no retry, and their devices go with them", async () => {
  const person = await api.person(["approver"]);
  const params = { id: person.id };
  const { receiver } = await phone(person);
  receiver.answer = (response) => response.writeHead(503, { "Retry-After": "60" }).end();
  await send({});
  await api.admin("PATCH /api/v1/people/{id}", { params, body: { roles: ["auditor"] } });
  expect(await skipBackOff().then(settle)).toMatchObject([{ status: "skipped" }]);
  expect(receiver.requests).toHaveLength(1);

  await api.admin("DELETE /api/v1/people/{id}", { params });
  expect(await api.services.db.pushDevice.count()).toBe(0);
});

test.each([404, 410])("%i removes the device", async (status) => {
  const person = await api.person(["approver"]);
  (await phone(person)).receiver.answer = (response) => response.writeHead(status).end();
  expect(await send({})).toMatchObject([{ status: "failed" }]);
  expect(await devicesOf(person)).toEqual([]);
});

test("a device is one person's: the last to turn it on", async () => {
  const [first, second] = await Promise.all([api.person(["approver"]), api.person(["approver"])]);
  const { device, subscription } = await phone(first);
  for (const route of ["DELETE /api/v1/me/devices/{id}", "POST /api/v1/me/devices/{id}/test"]) {
    expect(await refusalOf(second.client(route, { params: { id: device.id } }))).toMatchObject({ status: 404 });
  }
  await second.client("POST /api/v1/me/devices", { body: { name: "Shared", subscription } });
  expect([await devicesOf(first), await devicesOf(second)]).toMatchObject([[], [{ name: "Shared" }]]);

  const broken = { ...subscription, keys: { ...subscription.keys, p256dh: "A".repeat(87) } };
  const refusal = await refusalOf(
    first.client("POST /api/v1/me/devices", { body: { name: "Phone", subscription: broken } }),
  );
  expect(refusal.message).toContain("p256dh");
});
