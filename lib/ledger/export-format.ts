import { createHash } from "node:crypto";
import { eventId, type Link } from "./chain";
import type { Fault } from "./faults";

export interface ExportHeader {
  format: 1;
  exported_at: string;
  /** Null for the whole log, which then comes with its checkpoints. */
  filter: Record<string, string> | null;
  checkpoint: { number: number; digest: string };
  expired_before: string | null;
}

export interface ExportSeal {
  events: number;
  /** Of the header's payload and each event's hash, in order. */
  digest: string;
  /** What the server found when it held these events to its checkpoints. */
  faults: Fault[];
  fault_count: number;
  /** False when the period was too busy to recompute whole, so only the stretches that hold these events were. */
  whole_period: boolean;
}

export function exportDigest(headerPayload: string) {
  const hash = createHash("sha256").update(`${headerPayload}\n`);
  return { add: (link: Link) => void hash.update(`${link.hash}\n`), value: () => hash.digest("hex") };
}

const BODY_KEY = ',"event":';

/** The body goes in as it is stored, so that its hash can be recomputed from the line. */
export function eventLine(n: number, link: Link): string {
  const { stream, position, seq, occurred_at, received_at, previous, hash, body } = link;
  const place = { n, id: eventId(link), stream, position, seq, occurred_at, received_at, previous, hash };
  return `${JSON.stringify(place).slice(0, -1)}${BODY_KEY}${body}}`;
}

/** Undefined for a line that `eventLine` would not have written, since it could hold what no hash covers. */
export function readEventLine(line: string): (Link & { n: number }) | undefined {
  const at = line.indexOf(BODY_KEY);
  try {
    const link = JSON.parse(`${line.slice(0, at)}}`);
    link.body = line.slice(at + BODY_KEY.length, -1);
    const isNumbered = [link.n, link.position, link.seq].every(Number.isSafeInteger);
    return isNumbered && eventLine(link.n, link) === line ? link : undefined;
  } catch {
    return undefined;
  }
}
