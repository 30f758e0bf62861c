import { expect, test } from "vitest";
import { ENDORSEMENT_LASTS_MS } from "@/lib/contracts/bundle";
import { signPayload } from "@/lib/ledger/signature";
import { verifyExport } from "@/lib/ledger/verify-export";
import { BundleSource } from "@/lib/runtime/bundle/source";
import { identityOf } from "@/lib/runtime/bundle/verify";
import { unsealed } from "@/lib/server/access/signer";
import { exported } from "@/tests/server/audit/support";
import { useApi } from "@/tests/support/api";

const api = useApi();

test("a leaked signing key is refused once it is replaced", async () => {
  const { key, client } = await api.runtimeKey(["shop"]);
  const response = await client.raw("GET /api/v1/bundle");
  const genuine = await response.json();
  const { certificate, payload } = genuine.head;
  const row = await api.services.db.signingKey.findUnique({ where: { publicKey: certificate.signing_key } });
  const { privateKey } = unsealed(api.services.vault, row);

  function runtime() {
    let answer;
    const source = new BundleSource({
      api: { raw: async (...request) => answer ?? client.raw(...request) },
      key: identityOf(key),
      barredFolders: [],
      onChange() {},
      warn() {},
    });
    function offer(changes) {
      const head = { ...JSON.parse(payload), issued_at: Date.now(), ...changes };
      answer = Response.json({ ...genuine, head: signPayload("bundle-head", head, privateKey, certificate) });
      return source.refresh().finally(() => (answer = undefined));
    }
    return { source, offer };
  }

  const connected = runtime();
  await connected.offer();
  const waiting = connected.source.refresh(50);
  await client("GET /api/v1/bundle");
  await api.admin("POST /api/v1/signing-key/rotation");
  await waiting;
  await expect(connected.offer()).rejects.toThrow("has been replaced");

  const { endorsement } = JSON.parse(payload);
  const issued_at = endorsement.issued_at + ENDORSEMENT_LASTS_MS + 1;
  for (const claimed of [endorsement, { ...endorsement, issued_at }, undefined]) {
    await expect(runtime().offer({ issued_at, endorsement: claimed })).rejects.toThrow("no longer endorses");
  }
});

test("a signing key vouches for no export or checkpoint, whatever their date, and rotating it spoils none", async () => {
  const { db, vault, signer } = api.services;
  const lines = (await exported(api)).trim().split("\n");
  const checkpoint = await api.admin("GET /api/v1/audit/checkpoint");
  const row = await db.signingKey.findUnique({ where: { publicKey: await signer.keyInUse() } });
  const signedAgain = (purpose, { payload }) =>
    signPayload(purpose, JSON.parse(payload), unsealed(vault, row).privateKey, row.certificate);
  await api.admin("POST /api/v1/signing-key/rotation");

  expect(await verifyExport(lines, { checkpoint })).toMatchObject({ ok: true });
  for (const at of [0, 1, lines.length - 1]) {
    const [[name, signed]] = Object.entries(JSON.parse(lines[at]));
    const line = JSON.stringify({ [name]: signedAgain(name === "checkpoint" ? name : "export", signed) });
    const { faults } = await verifyExport(lines.with(at, line), { fingerprint: signer.fingerprint });
    expect(faults[0]?.message).toMatch(/is not genuine. Its signing key is not certified/);
  }
});
