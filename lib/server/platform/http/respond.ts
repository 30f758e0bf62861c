import type { OutgoingHttpHeaders } from "node:http";
import type { HttpContext } from "./route";

export const SAFE_HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** What a handler gives when it has written its own answer. */
export const ANSWERED = Symbol("answered");

/** The body is JSON unless the headers say otherwise. */
export function respond(
  { outgoing }: HttpContext,
  status: number,
  body?: string | Buffer,
  headers?: OutgoingHttpHeaders,
): typeof ANSWERED {
  const content =
    body === undefined ? {} : { "content-type": "application/json", "content-length": Buffer.byteLength(body) };
  outgoing.writeHead(status, Object.assign(content, SAFE_HEADERS, headers)).end(body);
  return ANSWERED;
}
