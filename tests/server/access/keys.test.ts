import { expect, test } from "vitest";
import { createClient } from "@/lib/client";
import { rootFingerprintIn } from "@/lib/contracts/runtime-key";
import { openSigned } from "@/lib/ledger/signature";
import { forgetEndedKeys } from "@/lib/server/access/keys";
import { daysFromNow } from "@/lib/server/access/tokens";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";

const api = useApi();
const clientWith = ({ key }) => createClient({ url: api.url, key });

test("a key is stored hashed, and its last use is noted", async () => {
  const { id, key, client } = await api.runtimeKey(["shop"]);
  await client("GET /api/v1/bundle");

  const stored = await api.services.sql("SELECT keys::text AS row FROM keys UNION ALL SELECT body FROM events");
  expect(JSON.stringify(stored)).not.toContain(key.slice(12, 50));
  const { items } = await api.admin("GET /api/v1/keys");
  expect(items.find((item) => item.id === id)).toMatchObject({
    hint: key.slice(0, 12),
    last_used_at: expect.any(String),
  });
});

test("a rotated key works beside the new one until the overlap ends, which also ends its wait", async () => {
  const old = await api.runtimeKey(["shop"], "staging");
  const { headers } = await old.client.raw("GET /api/v1/bundle");
  const rotate = (overlap_hours) =>
    api.admin("POST /api/v1/keys/{id}/rotation", { params: { id: old.id }, body: { overlap_hours } });

  const renewed = await rotate(1);
  expect(JSON.parse((await clientWith(renewed)("GET /api/v1/bundle")).head.payload).environment).toBe("staging");
  expect((await old.client.raw("GET /api/v1/bundle")).status).toBe(200);

  await rotate(0.3 / 3600);
  const waiting = old.client.raw("GET /api/v1/bundle", {
    query: { wait: 50 },
    headers: { "if-none-match": headers.get("etag") },
  });
  expect(await refusalOf(waiting)).toMatchObject({ code: "key_revoked", message: /expired/ });
  expect((await refusalOf(rotate(1))).status).toBe(409);
});

test("a narrowed token can't widen itself, and never outranks its owner", async () => {
  const { id, client } = await api.person(["author", "auditor"]);
  const wide = await client("POST /api/v1/me/tokens", { body: { name: "All" } });
  const narrow = clientWith(await client("POST /api/v1/me/tokens", { body: { name: "Read", roles: ["auditor"] } }));

  expect((await refusalOf(narrow("POST /api/v1/policies", { body: { source: "agent: a" } }))).status).toBe(403);
  expect(
    (await refusalOf(narrow("POST /api/v1/me/tokens", { body: { name: "More", roles: ["author"] } }))).status,
  ).toBe(403);
  expect(
    (await refusalOf(narrow("POST /api/v1/me/tokens/{id}/rotation", { params: { id: wide.id }, body: {} }))).status,
  ).toBe(403);

  await api.admin("PATCH /api/v1/people/{id}", { params: { id }, body: { roles: ["auditor"] } });
  expect((await clientWith(wide)("GET /api/v1/me")).roles).toEqual(["auditor"]);
});

test("a token can't make one that outlives it", async () => {
  const { client } = await api.person(["author"]);
  const brief = clientWith(await client("POST /api/v1/me/tokens", { body: { name: "Brief", expires_in_days: 1 } }));
  await brief("POST /api/v1/me/tokens", { body: { name: "Forever" } });

  const { items } = await client("GET /api/v1/me/tokens");
  expect(items.map((token) => token.expires_at)).toEqual([items[1].expires_at, expect.any(String)]);
});

test("one person can't revoke another's token", async () => {
  const { client } = await api.person(["author"]);
  const { id } = await api.admin("POST /api/v1/me/tokens", { body: { name: "The admin's" } });
  expect((await refusalOf(client("DELETE /api/v1/me/tokens/{id}", { params: { id } }))).status).toBe(404);
});

test("after the signing key is rotated, old and new signatures both verify with the same runtime key", async () => {
  const { key, client } = await api.runtimeKey(["shop"]);
  const before = (await client("GET /api/v1/bundle")).head;
  const { root_fingerprint } = await api.admin("POST /api/v1/signing-key/rotation");
  const after = (await client("GET /api/v1/bundle")).head;

  expect(after.certificate.signing_key).not.toBe(before.certificate.signing_key);
  expect(root_fingerprint).toBe(rootFingerprintIn(key));
  for (const head of [before, after])
    expect(openSigned("bundle-head", head, root_fingerprint).environment).toBe("production");
});

test("a person may have 100 working tokens, and keys that ended long ago are forgotten", async () => {
  const { id: userId, client } = await api.person(["auditor"]);
  const token = (n) => ({ userId, name: "Old", hint: "", tokenHash: `${userId} ${n}` });
  await api.services.db.key.createMany({ data: Array.from({ length: 100 }, (_, n) => token(n)) });
  const create = () => client("POST /api/v1/me/tokens", { body: { name: "New" } });
  expect((await refusalOf(create())).message).toContain("100 working tokens");

  for (const days of [89, 91]) {
    await api.services.db.key.update({
      where: { tokenHash: token(days).tokenHash },
      data: { revokedAt: daysFromNow(-days) },
    });
  }
  await create();
  await forgetEndedKeys(api.services);
  expect((await client("GET /api/v1/me/tokens")).items).toHaveLength(100);
});
