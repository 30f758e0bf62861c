import { sha256 } from "./digest";

/** The hash before a stream's first event. */
export const GENESIS_HASH = "0".repeat(64);

export interface Link {
  stream: string;
  position: number;
  seq: number;
  occurredAtMs: number;
  receivedAtMs: number;
  /** The event's JSON, exactly as stored. */
  body: string;
}

export function linkHash(previousHash: string, link: Link): string {
  const { stream, position, seq, occurredAtMs, receivedAtMs, body } = link;
  return sha256(`${previousHash}\n${stream}\n${position}\n${seq}\n${occurredAtMs}\n${receivedAtMs}\n${body}`);
}
