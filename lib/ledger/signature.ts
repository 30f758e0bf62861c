import { createPublicKey, generateKeyPairSync, type KeyObject, sign, verify } from "node:crypto";
import { sha256 } from "./digest";

/** What a certificate lets a key sign: anything, or only bundles' heads. A certificate can't be taken back. */
type Standing = "signing-key" | "bundle-key";

/** Part of what is signed, so that a signature made for one purpose is worthless for another. */
export type Purpose = Standing | "endorsement" | "bundle-head" | "checkpoint" | "export";

/** The root key's word that a signing key is ours. Keys are raw Ed25519, in base64url. */
export interface Certificate {
  root_key: string;
  signing_key: string;
  signature: string;
}

/** The root key's word that a signing key was still the one in use at this time. A certificate holds for ever. */
export interface Endorsement {
  /** Milliseconds since 1970. */
  issued_at: number;
  signature: string;
}

export interface Signed {
  /** JSON. */
  payload: string;
  signature: string;
  certificate: Certificate;
}

export interface KeyPair {
  publicKey: string;
  privateKey: KeyObject;
}

export class SignatureError extends Error {
  override name = "SignatureError";
}

export function generateKeyPair(): KeyPair {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  return { publicKey: String(publicKey.export({ format: "jwk" }).x), privateKey };
}

export function fingerprintOf(rootKey: string): string {
  return sha256(rootKey).slice(0, 32);
}

export function certify(root: KeyPair, signingKey: string, standing: Standing): Certificate {
  return {
    root_key: root.publicKey,
    signing_key: signingKey,
    signature: signText(standing, signingKey, root.privateKey),
  };
}

export function endorse(root: KeyPair, signingKey: string, issued_at: number): Endorsement {
  return { issued_at, signature: signText("endorsement", `${signingKey}\n${issued_at}`, root.privateKey) };
}

export function isEndorsed({ root_key, signing_key }: Certificate, { issued_at, signature }: Endorsement): boolean {
  return typeof issued_at === "number" && holds("endorsement", `${signing_key}\n${issued_at}`, signature, root_key);
}

export function signPayload(purpose: Purpose, value: unknown, privateKey: KeyObject, certificate: Certificate): Signed {
  const payload = JSON.stringify(value);
  return { payload, signature: signText(purpose, payload, privateKey), certificate };
}

/** The payload, once its signature is traced to the root key with this fingerprint. */
export function openSigned<Payload>(purpose: Purpose, signed: Signed, rootFingerprint: string): Payload {
  const { certificate } = signed;
  if (fingerprintOf(certificate.root_key) !== rootFingerprint) {
    throw new SignatureError("It was signed by another Gatehouse installation.");
  }
  const isCertified = (standing: Standing) =>
    holds(standing, certificate.signing_key, certificate.signature, certificate.root_key);
  if (!((purpose === "bundle-head" && isCertified("bundle-key")) || isCertified("signing-key"))) {
    throw new SignatureError("Its signing key is not certified for this by the root key.");
  }
  if (!holds(purpose, signed.payload, signed.signature, certificate.signing_key)) {
    throw new SignatureError("Its signature does not match its content.");
  }
  return JSON.parse(signed.payload);
}

function message(purpose: Purpose, text: string): Buffer {
  return Buffer.from(`gatehouse/${purpose}\n${text}`);
}

function signText(purpose: Purpose, text: string, privateKey: KeyObject): string {
  return sign(null, message(purpose, text), privateKey).toString("base64url");
}

function holds(purpose: Purpose, text: string, signature: string, publicKey: string): boolean {
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: publicKey } });
  return verify(null, message(purpose, text), key, Buffer.from(signature, "base64url"));
}
