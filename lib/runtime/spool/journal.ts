import type { AuditEvent } from "@/lib/ledger/event";

/** Where a runtime's events wait for the server: one numbered stream. */
export interface Journal {
  /** Whether what is appended outlives this process. */
  readonly isLasting: boolean;
  /** Why no further call may start, while that is so. Room is kept for the results of those under way. */
  readonly obstacle: string | undefined;
  readonly deliveredBytes: number;
  /** Throws when the event could not be kept. Its number is spent all the same, so the log shows a gap. */
  append(event: AuditEvent, shared: Buffer): void;
  /** Resolves once all that was appended would survive a power cut. */
  sync(): Promise<void>;
  /** Resolves once the server has all that was appended. Rejects, losing nothing, when it can't be reached. */
  flush(): Promise<void>;
  /** A last flush, which also clears away what it can. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

/** The fields that all of a task's events share, encoded once as the end of a line. */
export function encodeShared(fields: Partial<AuditEvent> & { agent: string }): Buffer {
  return Buffer.from(`,${JSON.stringify(fields).slice(1)}\n`);
}

const scratch = Buffer.allocUnsafe(32_768);

/** The event as one line of JSON, in memory that the next call may write over. */
export function numberedLine(event: AuditEvent & { seq?: number }, shared: Buffer, seq: number): Buffer {
  event.seq = seq;
  const json = JSON.stringify(event);
  const most = 3 * json.length + shared.length;
  const line = most <= scratch.length ? scratch : Buffer.allocUnsafe(most);
  const closingBrace = line.write(json) - 1;
  line.set(shared, closingBrace);
  return line.subarray(0, closingBrace + shared.length);
}

export function megabytes(bytes: number): string {
  return `${Number((bytes / 2 ** 20).toPrecision(3))} MB`;
}
