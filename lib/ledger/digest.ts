import { hash } from "node:crypto";
import { canonicalJson } from "./canonical";

export function sha256(text: string): string {
  return hash("sha256", text);
}

/**
 * Tells equal arguments apart without revealing them: with no key, a masked phone number could be found by trying them all.
 * SHA-512/256 can't be length-extended, so a key prefix is as sound as HMAC at a third of the cost.
 */
export function argumentsDigest(digestKey: string, args: unknown): string {
  return hash("sha512-256", `${digestKey}\n${canonicalJson(args)}`);
}
