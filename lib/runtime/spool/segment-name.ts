import { existsSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { sha256 } from "@/lib/ledger/digest";

/** No writer appends to a segment older than this, so an old one can be sent and removed without asking its writer. */
export const SEGMENT_LIFE_MS = 10_000;
const SEALED_AFTER_MS = 3 * SEGMENT_LIFE_MS;

const NAME = /^([0-9a-f-]{36})\.\d{16}\.(\d+)\.([0-9a-f]{12})\.(\d+)\.jsonl$/;

/** Where a process id means the same process: containers share a folder, and even a host name, but not their ids. */
const PID_NAMESPACE = "/proc/self/ns/pid";
const PID_SCOPE = sha256(`${hostname()} ${existsSync(PID_NAMESPACE) ? readlinkSync(PID_NAMESPACE) : ""}`).slice(0, 12);

/** Names sort by stream, then in the order of writing. */
export function segmentName(stream: string, firstSeq: number, now: number): string {
  return `${stream}.${String(firstSeq).padStart(16, "0")}.${now}.${PID_SCOPE}.${process.pid}.jsonl`;
}

export interface SegmentInfo {
  stream: string;
  /**
   * `sealed` will never grow. `open` has a writer that seems alive, and `unknown` one that can't be seen from here.
   * A reused process id only keeps a segment `open` until its age seals it.
   */
  state: "sealed" | "open" | "unknown";
}

export function inspectSegment(name: string): SegmentInfo | undefined {
  const [, stream, createdAt, scope, pid] = NAME.exec(name) ?? [];
  if (!stream) return undefined;
  if (Math.abs(Date.now() - Number(createdAt)) > SEALED_AFTER_MS) return { stream, state: "sealed" };
  if (scope !== PID_SCOPE) return { stream, state: "unknown" };
  return { stream, state: isRunning(Number(pid)) ? "open" : "sealed" };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
