import { randomBytes } from "node:crypto";
import { sha256 } from "@/lib/ledger/digest";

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
  return new Date(Date.now() + days * 24 * 60 * 60 * 1000);
}
