import { randomUUID } from "node:crypto";
import type { ApiClient } from "@/lib/client";
import type { AuditEvent } from "@/lib/ledger/event";
import { BATCH_BYTES, BATCH_EVENTS, deliver } from "./deliver";
import { type Journal, megabytes, numberedLine } from "./journal";
import { Pump } from "./pump";

const MAX_BYTES = 16 * 2 ** 20;

/** For a host with no lasting disk. The server is the only safe place, so syncing means sending. */
export class MemoryJournal implements Journal {
  readonly isLasting = false;
  deliveredBytes = 0;
  readonly #stream = randomUUID();
  readonly #lines: Buffer[] = [];
  readonly #pump: Pump;
  #seq = 0;
  #bytes = 0;

  constructor(api: ApiClient, warn: (message: string) => void) {
    const onRefused = (_: Buffer, reason: string) => warn(`The server refused an event: ${reason}`);
    this.#pump = new Pump(async () => {
      for (let left = this.#lines.length; left > 0; ) {
        let bytes = 0;
        const batch = this.#lines.slice(0, BATCH_EVENTS).filter((line) => {
          bytes += line.length;
          return bytes - line.length < BATCH_BYTES;
        });
        const lines = Buffer.concat(batch);
        await deliver(api, this.#stream, lines, onRefused);
        this.#lines.splice(0, batch.length);
        this.#bytes -= lines.length;
        this.deliveredBytes += lines.length;
        left -= batch.length;
      }
    });
  }

  get obstacle(): string | undefined {
    if (this.#bytes < MAX_BYTES) return undefined;
    return `${megabytes(MAX_BYTES)} of events are waiting in memory for the Gatehouse server`;
  }

  append(event: AuditEvent, shared: Buffer): void {
    const line = Buffer.from(numberedLine(event, shared, ++this.#seq));
    if (this.#bytes >= 2 * MAX_BYTES) throw new Error(this.obstacle);
    this.#lines.push(line);
    this.#bytes += line.length;
    this.#pump.nudge();
  }

  flush = () => this.#pump.run();
  sync = this.flush;
  drain = this.flush;

  async close(): Promise<void> {
    this.#pump.stop();
  }
}
