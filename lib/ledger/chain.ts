import { sha256 } from "./digest";

/** The hash before a stream's first event. */
export const GENESIS_HASH = "0".repeat(64);

/** An event with its place in a stream's chain. Times are UTC, as `toISOString` writes them. */
export interface Link {
  stream: string;
  position: number;
  seq: number;
  occurred_at: string;
  received_at: string;
  previous: string;
  hash: string;
  /** The event's JSON, exactly as stored. */
  body: string;
}

export function linkHash({ previous, stream, position, seq, occurred_at, received_at, body }: Omit<Link, "hash">) {
  return sha256(`${previous}\n${stream}\n${position}\n${seq}\n${occurred_at}\n${received_at}\n${body}`);
}

export function eventId({ stream, position }: Pick<Link, "stream" | "position">): string {
  return `${stream}:${position}`;
}
