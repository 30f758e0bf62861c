import { createPrivateKey } from "node:crypto";
import { type BundleHead, ENDORSEMENT_LASTS_MS } from "@/lib/contracts/bundle";
import {
  type Certificate,
  certify,
  type Endorsement,
  endorse,
  fingerprintOf,
  generateKeyPair,
  type KeyPair,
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
  /** With the root key itself. What is verified offline, years later, can't rest on a key that may have been replaced. */
  sign(purpose: "checkpoint" | "export", value: unknown): Promise<Signed>;
  /** With the signing key, and the root key's word that it is still in use. */
  signHead(head: BundleHead): Promise<Signed>;
  /** The public half of the signing key. */
  keyInUse(): Promise<string>;
}

export async function openSigner({ db, bus, vault }: Platform): Promise<Signer> {
  await db.$transaction(async (tx) => {
    await lock(tx, "signing keys");
    if ((await tx.signingKey.count()) > 0) return;
    const root = generateKeyPair();
    await tx.signingKey.createMany({ data: [sealed(vault, root), newSigningKey(vault, root)] });
  });

  const current = liveCache(bus, ["access"], async () => {
    const keys = await db.signingKey.findMany();
    const sealedRoot = keys.find(({ certificate }) => certificate === null);
    const key = keys.find(({ certificate }) => certificate !== null);
    if (!sealedRoot || !key) throw new OperatorError("The database holds no signing key. Restore it from a backup.");
    const root = unsealed(vault, sealedRoot);
    let latest: Endorsement | undefined;
    const endorsement = (): Endorsement => {
      const now = Date.now();
      if (!latest || Math.abs(now - latest.issued_at) > ENDORSEMENT_LASTS_MS / 2) {
        latest = endorse(root, key.publicKey, now);
      }
      return latest;
    };
    return { ...unsealed(vault, key), certificate: key.certificate as unknown as Certificate, endorsement, root };
  });

  return {
    fingerprint: fingerprintOf((await current("")).certificate.root_key),
    async sign(purpose, value) {
      const { root } = await current("");
      return signPayload(purpose, value, root.privateKey, certify(root, root.publicKey, "signing-key"));
    },
    async signHead(head) {
      const { privateKey, certificate, endorsement } = await current("");
      return signPayload("bundle-head", { ...head, endorsement: endorsement() }, privateKey, certificate);
    },
    keyInUse: async () => (await current("")).publicKey,
  };
}

export function newSigningKey(vault: Vault, root: KeyPair) {
  const signing = generateKeyPair();
  return { ...sealed(vault, signing), certificate: { ...certify(root, signing.publicKey, "bundle-key") } };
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
