import type { OutgoingHttpHeaders } from "node:http";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { HttpContext } from "./route";

export const SAFE_HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** Writes straight to the socket: building a web Response costs more than most of our routes do. */
export function respond(http: HttpContext, status: number, json?: string, headers?: OutgoingHttpHeaders): Response {
  const content = json !== undefined && {
    "content-type": "application/json",
    "content-length": Buffer.byteLength(json),
  };
  http.env.outgoing.writeHead(status, { ...SAFE_HEADERS, ...content, ...headers }).end(json);
  return RESPONSE_ALREADY_SENT;
}
