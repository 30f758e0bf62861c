import { expect, test } from "vitest";
import { ENDORSEMENT_LASTS_MS } from "@/lib/contracts/bundle";
import { signPayload } from "@/lib/ledger/signature";
import { BundleSource } from "@/lib/runtime/bundle/source";
import { identityOf } from "@/lib/runtime/bundle/verify";
import { unsealed } from "@/lib/server/access/signer";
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
