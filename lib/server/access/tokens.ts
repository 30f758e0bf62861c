import { randomBytes } from "node:crypto";
import { sha256 } from "@/lib/ledger/digest";
import { DAY_MS } from "@/lib/ledger/months";

/** The prefixes let the filters, and anyone's secret scanner, recognise our credentials. */
export const TOKEN_PREFIX = { personal: "gate_pt_", session: "gate_ss_", invitation: "gate_in_" } as const;

export function randomSecret(): string {
  return randomBytes(24).toString("hex");
}

export function newToken(kind: keyof typeof TOKEN_PREFIX): string {
  return TOKEN_PREFIX[kind] + randomSecret();
}

/** Tokens are long and random, so a fast hash is enough. */
export function hashToken(token: string): string {
  return sha256(token);
}

export function daysFromNow(days: number): Date {
  return new Date(Date.now() + days * DAY_MS);
}

/** A filter for the keys that are neither revoked nor expired. */
export function workingKeys() {
  return { revokedAt: null, OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] };
}
