import type { IncomingMessage } from "node:http";
import readRawBody from "raw-body";
import type { Endpoint } from "@/lib/contracts/endpoint";
import { Problem } from "./problem";

const DEFAULT_MAX_BYTES = 1_000_000;
const utf8 = new TextDecoder("utf-8", { fatal: true });

export function maxBodyBytes(endpoint: Endpoint): number {
  return endpoint.maxBodyBytes ?? DEFAULT_MAX_BYTES;
}

export function readBytes(incoming: IncomingMessage, limit: number): Promise<Buffer> {
  return readRawBody(incoming, { limit, length: incoming.headers["content-length"] }).catch((error) => {
    throw error.type === "entity.too.large"
      ? new Problem("too_large", `The body is larger than this route's limit of ${limit / 1_000_000} MB.`)
      : new Problem("invalid_request", "The body did not arrive whole.");
  });
}

export function parseJson(bytes: Uint8Array, beforeParse = (json: string) => json): unknown {
  if (bytes.length === 0) throw new Problem("invalid_request", "The body is empty, and must be JSON.");
  try {
    return JSON.parse(beforeParse(utf8.decode(bytes)));
  } catch (error) {
    throw new Problem("invalid_request", `The body is not JSON in UTF-8: ${(error as Error).message}.`);
  }
}
