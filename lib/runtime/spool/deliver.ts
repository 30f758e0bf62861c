import { type ApiClient, ApiError } from "@/lib/client";
import type { BatchReceipt } from "@/lib/contracts/audit";

const NEWLINE = 0x0a;
const COMMA = 0x2c;

/** Well under the server's limits, so that the last event of a batch always fits. */
export const BATCH_BYTES = 2_000_000;
export const BATCH_EVENTS = 4000;

/** Told of an event that the server will never take. */
export type OnRefused = (line: Buffer, reason: string) => void;

/** The lines up to the last line end: a write that was cut short leaves a torn line after it. */
export function wholeLines(bytes: Buffer): Buffer {
  return bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1);
}

/**
 * Sends whole lines of one stream as they are, unparsed. A batch that is refused for its content is halved until the
 * culprit stands alone, so that one bad line holds up no other. Throws only when trying again later can help.
 */
export async function deliver(api: ApiClient, stream: string, lines: Buffer, onRefused: OnRefused): Promise<void> {
  if (lines.length === 0) return;
  const head = `{"stream":"${stream}","sent_at":"${new Date().toISOString()}","events":[`;
  const body = Buffer.concat([Buffer.from(head), lines.subarray(0, -1), Buffer.from("]}")]);
  const starts = [0];
  for (let at = body.indexOf(NEWLINE); at !== -1; at = body.indexOf(NEWLINE, at)) {
    body[at] = COMMA;
    starts.push(at + 1 - head.length);
  }
  try {
    const receipt: BatchReceipt = await (await api.raw("POST /api/v1/events", { body })).json();
    for (const { index, reason } of receipt.rejected)
      onRefused(lines.subarray(starts[index], starts[index + 1]), reason);
  } catch (error) {
    if (!isAboutContent(error)) throw error;
    if (starts.length === 1) return onRefused(lines, error.message);
    const middle = starts[starts.length >> 1];
    await deliver(api, stream, lines.subarray(0, middle), onRefused);
    await deliver(api, stream, lines.subarray(middle), onRefused);
  }
}

/** A proxy's 413 counts too. Its other refusals say nothing about the events. */
function isAboutContent(error: unknown): error is ApiError {
  if (!(error instanceof ApiError)) return false;
  return error.status === 413 || (!error.isTemporary && [400, 403, 409, 422].includes(error.status));
}
