import { createPrivateKey } from "node:crypto";
import {
  type Certificate,
  certify,
  fingerprintOf,
  generateKeyPair,
  type KeyPair,
  type Purpose,
  type Signed,
  signPayload,
} from "@/lib/ledger/signature";
import { lock } from "@/lib/server/platform/database";
import type { SigningKey } from "@/lib/server/platform/generated/client";
import { liveCache } from "@/lib/server/platform/live-cache";
import { OperatorError } from "@/lib/server/platform/operator-error";
import type { Vault } from "@/lib/server/platform/vault";
import type { Platform } from "@/lib/server/services";

export interface Signer {
  /** Of the root key: what runtimes and auditors trust. */
  fingerprint: string;
  sign(purpose: Purpose, value: unknown): Promise<Signed>;
}

export async function openSigner({ db, bus, vault }: Platform): Promise<Signer> {
  await db.$transaction(async (tx) => {
    await lock(tx, "signing keys");
    if ((await tx.signingKey.count()) > 0) return;
    const root = generateKeyPair();
    await tx.signingKey.createMany({ data: [sealed(vault, root), newSigningKey(vault, root)] });
  });

  const current = liveCache(bus, ["access"], async () => {
    const keys = await db.signingKey.findMany({ orderBy: { createdAt: "desc" } });
    const key = keys.find(({ certificate }) => certificate !== null);
    if (!key) throw new OperatorError("The database holds no signing key. Restore it from a backup.");
    return { privateKey: unsealed(vault, key).privateKey, certificate: key.certificate as unknown as Certificate };
  });

  return {
    fingerprint: fingerprintOf((await current("")).certificate.root_key),
    async sign(purpose, value) {
      const { privateKey, certificate } = await current("");
      return signPayload(purpose, value, privateKey, certificate);
    },
  };
}

export function newSigningKey(vault: Vault, root: KeyPair) {
  const signing = generateKeyPair();
  return { ...sealed(vault, signing), certificate: { ...certify(root, signing.publicKey) } };
}

function sealed(vault: Vault, { publicKey, privateKey }: KeyPair) {
  const pem = privateKey.export({ format: "pem", type: "pkcs8" }).toString();
  return { publicKey, sealedPrivateKey: vault.seal(publicKey, pem) };
}

export function unsealed(vault: Vault, { publicKey, sealedPrivateKey }: SigningKey): KeyPair {
  try {
    return { publicKey, privateKey: createPrivateKey(vault.open(publicKey, sealedPrivateKey)) };
  } catch {
    throw new OperatorError(
      "This database was set up with another secret. Set GATEHOUSE_SECRET to that one, which the first server kept in its data folder.",
    );
  }
}
