import type { OutgoingHttpHeaders } from "node:http";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { HttpContext } from "./route";

export const SAFE_HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** What a handler gives when it has written its own answer. */
export const ANSWERED = Symbol("answered");

/** The body is JSON unless the headers say otherwise. */
export function respond(
  { outgoing }: Pick<HttpContext, "outgoing">,
  status: number,
  body?: string | Buffer,
  headers?: OutgoingHttpHeaders,
): typeof ANSWERED {
  const content =
    body === undefined ? {} : { "content-type": "application/json", "content-length": Buffer.byteLength(body) };
  outgoing.writeHead(status, Object.assign(content, SAFE_HEADERS, headers)).end(body);
  return ANSWERED;
}

const COMPRESSED_FROM = 4000;

/** For a browser, which may be a phone on a slow link. */
export async function respondCompressed(http: HttpContext, status: number, json: string): Promise<typeof ANSWERED> {
  const isAccepted = /\bgzip\b(?!;\s*q=0(?![.\d]*[1-9]))/.test(http.incoming.headers["accept-encoding"] ?? "");
  if (json.length < COMPRESSED_FROM || !isAccepted) return respond(http, status, json);
  return respond(http, status, await promisify(gzip)(json, { level: 3 }), { "content-encoding": "gzip" });
}
