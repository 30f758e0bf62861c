import type { Endorsement, Signed } from "@/lib/ledger/signature";
import type { Guardrails } from "@/lib/policy/schema/guardrails";

/** On a 304, this header holds a fresh signed head, as base64url JSON. */
export const HEAD_HEADER = "gatehouse-head";

/** What is signed. It vouches for the two parts by their SHA-256, and a bundle's age counts from it. */
export interface BundleHead {
  environment: string;
  /** SHA-256 of the key that asked, so that a bundle is worthless to any other. */
  key_hash: string;
  /** Milliseconds since 1970. */
  issued_at: number;
  policies_digest: string;
  controls_digest: string;
  /** Of the key that signed this head. */
  endorsement?: Endorsement;
}

/** A head may be dated this long after its endorsement, so a replaced signing key is soon worthless. */
export const ENDORSEMENT_LASTS_MS = 120_000;

export interface BundledAgent {
  name: string;
  version: number;
  digest: string;
  /** The validated policy document as JSON text, so that a runtime parses only the agents that it uses. */
  document: string;
}

/** The part that changes on publishing. */
export interface BundlePolicies {
  /** Every agent that the key may act for, published or not. */
  key_agents: string[];
  agents: BundledAgent[];
  guardrails: Guardrails;
  /** Keys the digest of a call's real arguments. */
  digest_key: string;
}

export interface Bundle {
  head: Signed;
  /** `BundlePolicies` as JSON text; left out when the runtime said that it has this part. */
  policies?: string;
  /** `Controls` as JSON text. */
  controls: string;
}

export function bundleEtag(head: Pick<BundleHead, "policies_digest" | "controls_digest">): string {
  return `"${head.policies_digest}.${head.controls_digest}"`;
}
