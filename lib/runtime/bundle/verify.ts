import { type BundleHead, ENDORSEMENT_LASTS_MS } from "@/lib/contracts/bundle";
import { rootFingerprintIn } from "@/lib/contracts/runtime-key";
import { sha256 } from "@/lib/ledger/digest";
import { isEndorsed, openSigned, type Signed } from "@/lib/ledger/signature";

/** A bundle with both its parts, as it is held and cached. */
export interface WholeBundle {
  head: Signed;
  policies: string;
  controls: string;
}

export interface VerifiedBundle {
  parts: WholeBundle;
  head: BundleHead;
}

/** What a bundle must match to be this key's. */
export interface KeyIdentity {
  fingerprint: string;
  hash: string;
}

export function identityOf(key: string): KeyIdentity {
  const fingerprint = rootFingerprintIn(key);
  if (fingerprint) return { fingerprint, hash: sha256(key) };
  throw new Error(
    key.startsWith("gate_rk_")
      ? "The runtime's key is cut short or mistyped. Copy it again, whole."
      : "An agent needs a runtime's key (gate_rk_…), never a person's token. Create one in the console, under Keys.",
  );
}

/** Throws unless the bundle is signed by the key's installation, whole, meant for this key, and no older than `held`. */
export function verifyBundle(parts: WholeBundle, key: KeyIdentity, held?: VerifiedBundle): VerifiedBundle {
  const head = openSigned<BundleHead>("bundle-head", parts.head, key.fingerprint);
  const digestOf = (part: "policies" | "controls") =>
    held && parts[part] === held.parts[part] ? held.head[`${part}_digest`] : sha256(parts[part]);
  if (digestOf("policies") !== head.policies_digest || digestOf("controls") !== head.controls_digest) {
    throw new Error("Its content does not match its signed head.");
  }
  if (head.key_hash !== key.hash || (held && head.environment !== held.head.environment)) {
    throw new Error("It was made for another key or environment.");
  }
  if (held && head.issued_at < held.head.issued_at) throw new Error("It is older than the one in force.");
  return { parts, head };
}

/** Throws when a bundle that has just arrived was signed by a key that has been replaced. */
export function requireKeyInUse({ parts, head }: VerifiedBundle, held?: VerifiedBundle): void {
  const { certificate } = parts.head;
  const { endorsement } = head;
  const isFresh = endorsement && head.issued_at <= endorsement.issued_at + ENDORSEMENT_LASTS_MS;
  if (!isFresh || !isEndorsed(certificate, endorsement))
    throw new Error("The root key no longer endorses its signing key.");
  const isOtherKey = certificate.signing_key !== held?.parts.head.certificate.signing_key;
  if (isOtherKey && endorsement.issued_at < (held?.head.endorsement?.issued_at ?? 0)) {
    throw new Error("Its signing key has been replaced.");
  }
}
