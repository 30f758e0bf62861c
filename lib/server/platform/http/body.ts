import type { IncomingMessage } from "node:http";
import readRawBody from "raw-body";
import { type BodyLimits, bodyLimits, type Endpoint } from "@/lib/contracts/endpoint";
import { count } from "@/lib/policy/refusal";
import { Problem } from "./problem";

const utf8 = new TextDecoder("utf-8", { fatal: true });

export function readBytes(incoming: IncomingMessage, limit: number): Promise<Buffer> {
  return readRawBody(incoming, { limit, length: incoming.headers["content-length"] }).catch((error) => {
    throw error.type === "entity.too.large"
      ? new Problem("too_large", `The body is larger than this route's limit of ${limit / 1_000_000} MB.`)
      : new Problem("invalid_request", "The body did not arrive whole.");
  });
}

export function parseJson(bytes: Buffer, endpoint: Endpoint): unknown {
  if (bytes.length === 0) throw new Problem("invalid_request", "The body is empty, and must be JSON.");
  requireWithin(bytes, bodyLimits(endpoint));
  try {
    const json = utf8.decode(bytes);
    return JSON.parse(endpoint.beforeParse?.(json) ?? json);
  } catch (error) {
    throw new Problem("invalid_request", `The body is not JSON in UTF-8: ${(error as Error).message}.`);
  }
}

export function tooManyValues(limit: number): Problem {
  return new Problem("too_large", `The body holds more than this route's limit of ${count(limit)} values.`);
}

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

function requireWithin(json: Buffer, limits: BodyLimits): void {
  if (json.length <= Math.min(limits.values, limits.depth)) return;
  let values = 0;
  let depth = 0;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) {
      for (at++; at < json.length && json[at] !== QUOTE; at++) if (json[at] === BACKSLASH) at++;
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      depth--;
    } else if (byte === COMMA || byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (++values > limits.values) throw tooManyValues(limits.values);
      if (byte !== COMMA && ++depth > limits.depth) {
        throw new Problem("too_large", `The body is nested more than ${limits.depth} levels deep.`);
      }
    }
  }
}
