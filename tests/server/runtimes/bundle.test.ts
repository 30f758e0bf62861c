import { expect, test } from "vitest";
import { HEAD_HEADER } from "@/lib/contracts/bundle";
import { rootFingerprintIn } from "@/lib/contracts/runtime-key";
import { sha256 } from "@/lib/ledger/digest";
import { openSigned } from "@/lib/ledger/signature";
import { refusalOf } from "@/tests/support/actors";
import { startApi, useApi } from "@/tests/support/api";
import { shopPolicy } from "@/tests/support/policies";

const api = useApi();

async function fetched(client) {
  const response = await client.raw("GET /api/v1/bundle");
  return { etag: response.headers.get("etag"), bundle: await response.json() };
}

function waitForChange(client, etag, query = {}) {
  return client.raw("GET /api/v1/bundle", { query: { wait: 20, ...query }, headers: { "if-none-match": etag } });
}

test("a bundle holds only the key's agents in its environment, under a head that the key can verify", async () => {
  await api.publish(shopPolicy("mine"));
  await api.publish(shopPolicy("theirs"));
  await api.publish(shopPolicy("staged"), { environment: "staging" });
  const { key, client } = await api.runtimeKey(["mine", "staged"]);
  const { bundle } = await fetched(client);

  expect(openSigned("bundle-head", bundle.head, rootFingerprintIn(key))).toMatchObject({
    environment: "production",
    key_hash: sha256(key),
    policies_digest: sha256(bundle.policies),
    controls_digest: sha256(bundle.controls),
  });
  expect(JSON.parse(bundle.policies).agents.map((agent) => agent.name)).toEqual(["mine"]);
  expect(() => openSigned("checkpoint", bundle.head, rootFingerprintIn(key))).toThrow(/not certified for this/);
});

test("an unchanged bundle is a 304 with a renewed head", async () => {
  const { key, client } = await api.runtimeKey(["unchanged"]);
  const { etag, bundle } = await fetched(client);
  const response = await waitForChange(client, etag, { wait: 0.05 });

  expect(response.status).toBe(304);
  const renewed = JSON.parse(Buffer.from(response.headers.get(HEAD_HEADER), "base64url"));
  const issuedAt = (head) => openSigned("bundle-head", head, rootFingerprintIn(key)).issued_at;
  expect(issuedAt(renewed)).toBeGreaterThan(issuedAt(bundle.head));
});

test("a publish on one replica ends a wait on another", async ({ onTestFinished }) => {
  const replica = await startApi({ database: api.database });
  onTestFinished(replica.close);
  const { client } = await api.runtimeKey(["followed"]);
  const waiting = waitForChange(client, (await fetched(client)).etag);
  await replica.publish(shopPolicy("followed"));

  const { policies } = await (await waiting).json();
  expect(JSON.parse(policies).agents).toMatchObject([{ name: "followed", version: 1 }]);
});

test("a publish is not missed while the database connections are lost", async () => {
  const { client } = await api.runtimeKey(["healed"]);
  const waiting = waitForChange(client, (await fetched(client)).etag);
  await api.services.sql(
    `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
     WHERE datname = current_database() AND query ~ '^(LISTEN gatehouse|SELECT 1)'`,
  );
  await api.services.change(async ({ tx }) => {
    const document = JSON.stringify(shopPolicy("healed"));
    const version = { agent: "healed", version: 1 };
    const written = { source: document, document, digest: sha256(document), toolCount: 5, author: "a", message: "" };
    await tx.agentVersion.create({ data: { ...version, ...written } });
    await tx.deployment.create({
      data: { ...version, environment: "production", publishedBy: "a", publishedAt: new Date() },
    });
  });

  expect(JSON.parse((await (await waiting).json()).policies).agents).toMatchObject([{ name: "healed" }]);
});

test("revoking a key ends its wait", async () => {
  const { id, client } = await api.runtimeKey(["revoked"]);
  const waiting = refusalOf(waitForChange(client, (await fetched(client)).etag));
  await api.admin("DELETE /api/v1/keys/{id}", { params: { id } });
  expect(await waiting).toMatchObject({ status: 401, code: "key_revoked" });
});

test("the list shows what a runtime said that it loaded beside what is live", async () => {
  await api.publish(shopPolicy("behind"));
  await api.publish(shopPolicy("behind", { description: "Newer" }));
  const { client } = await api.runtimeKey(["behind"]);
  const report = (more) =>
    client("PUT /api/v1/runtimes/{id}", {
      params: { id: "laptop" },
      body: { name: "Laptop", kind: "sdk", loaded: { behind: 1, theirs: 1 }, ...more },
    });
  const listed = async () => (await api.admin("GET /api/v1/runtimes", { query: { agent: "behind" } })).items;

  await report();
  const [runtime] = await listed();
  expect([runtime.status, runtime.loaded, runtime.live]).toEqual(["connected", { behind: 1 }, { behind: 2 }]);
  await report({ signing_off: true });
  expect(await listed()).toMatchObject([{ status: "signed_off" }]);
});
