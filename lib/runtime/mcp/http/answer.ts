import type { IncomingMessage, ServerResponse } from "node:http";
import type { JSONRPCMessage } from "@modelcontextprotocol/server";

export function takesBothAnswers({ headers: { accept = "" } }: IncomingMessage): boolean {
  return accept.includes("application/json") && accept.includes("text/event-stream");
}

/** An answer that nothing came before is plain JSON; all else is a stream. */
export function sendOn(response: ServerResponse, message: JSONRPCMessage): void {
  if (response.writableEnded) return;
  const json = JSON.stringify(message);
  if ("method" in message || response.headersSent) openStream(response).write(`event: message\ndata: ${json}\n\n`);
  else
    response
      .writeHead(200, { "content-type": "application/json", "content-length": Buffer.byteLength(json) })
      .end(json);
}

export function endAnswer(response: ServerResponse): void {
  if (!response.writableEnded) openStream(response).end();
}

function openStream(response: ServerResponse): ServerResponse {
  if (response.headersSent) return response;
  return response.writeHead(200, {
    "content-type": "text/event-stream",
    "cache-control": "no-cache",
    "x-accel-buffering": "no",
  });
}
