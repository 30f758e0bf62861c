import type { Readable, Writable } from "node:stream";
import { type JSONRPCMessage, parseJSONRPCMessage, type Transport } from "@modelcontextprotocol/server";
import { isObject, type JsonObject } from "@/lib/policy/json";

export const MAX_MESSAGE_BYTES = 16 * 2 ** 20;
const NEWLINE = 10;

/**
 * MCP over a pair of pipes. Unlike the SDK's stdio transports it tells of lines that are not MCP, outlives one that is
 * too long, and offers each message to `shortcut` before the SDK validates it.
 */
export class LineTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  onerror?: (error: Error) => void;
  /** Returns true when it has dealt with the message. */
  shortcut?: (message: JsonObject) => boolean;
  /** `fault` ends the sentence "It sent …". */
  onjunk?: (fault: string, id?: unknown) => void;

  #parts: Buffer[] = [];
  #bytes = 0;
  #isClosed = false;

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
  ) {}

  async start(): Promise<void> {
    this.input.on("data", (chunk: Buffer) => this.#read(chunk));
    this.input.on("end", () => this.close());
    for (const pipe of [this.input, this.output]) pipe.on("error", () => this.close());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#isClosed) this.output.write(`${JSON.stringify(message)}\n`);
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.input.destroy();
    this.onclose?.();
  }

  #read(chunk: Buffer): void {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, end < 0 ? chunk.length : end);
      const wasWithinLimit = this.#bytes <= MAX_MESSAGE_BYTES;
      this.#bytes += part.length;
      if (this.#bytes <= MAX_MESSAGE_BYTES) this.#parts.push(part);
      else if (wasWithinLimit) {
        this.#parts = [];
        this.onjunk?.(`a message of over ${MAX_MESSAGE_BYTES / 2 ** 20} MiB`);
      }
      if (end < 0) return;
      const line = (this.#parts.length === 1 ? part : Buffer.concat(this.#parts)).toString().trim();
      this.#parts = [];
      this.#bytes = 0;
      if (line) this.#deliver(line);
      start = end + 1;
    }
  }

  #deliver(line: string): void {
    let value: unknown;
    let message: JSONRPCMessage;
    try {
      value = JSON.parse(line);
      if (isObject(value) && this.shortcut?.(value)) return;
      message = parseJSONRPCMessage(value);
    } catch {
      this.onjunk?.("a line that is not an MCP message", isObject(value) ? value.id : undefined);
      return;
    }
    this.onmessage?.(message);
  }
}
