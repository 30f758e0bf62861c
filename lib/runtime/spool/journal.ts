import type { AuditEvent } from "@/lib/ledger/event";

/** Where a runtime's events wait for the server: one numbered stream. */
export interface Journal {
  /** Whether what is appended outlives this process. */
  readonly isLasting: boolean;
  /** Why no further call may start, while that is so. Room is kept for the results of those under way. */
  readonly obstacle: string | undefined;
  readonly deliveredBytes: number;
  /** Throws when the event could not be kept. Its number is spent all the same, so the log shows a gap. */
  append(event: AuditEvent): void;
  /** Resolves once all that was appended would survive a power cut. */
  sync(): Promise<void>;
  /** Resolves once the server has all that was appended. Rejects, losing nothing, when it can't be reached. */
  flush(): Promise<void>;
  /** A last flush, which also clears away what it can. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

export function numberedLine(event: AuditEvent & { seq?: number }, seq: number): string {
  event.seq = seq;
  return `${JSON.stringify(event)}\n`;
}

export function megabytes(bytes: number): string {
  return `${Number((bytes / 2 ** 20).toPrecision(3))} MB`;
}
