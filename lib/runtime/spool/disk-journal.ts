import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { ApiClient } from "@/lib/client";
import type { AuditEvent } from "@/lib/ledger/event";
import { deliver } from "./deliver";
import { type Journal, megabytes, numberedLine } from "./journal";
import { adoptLeftovers, leftoverBytes } from "./leftovers";
import { Pump } from "./pump";
import { readLines, Segment } from "./segment";

const SYNC_EVERY_MS = 50;
const ADOPT_EVERY_MS = 5000;
/** Beyond the limit, for the results of calls under way and the denials that the limit causes. */
const RESERVE_BYTES = 8 * 2 ** 20;
const MAX_REFUSED_BYTES = 16 * 2 ** 20;

export interface DiskJournalOptions {
  folder: string;
  api: ApiClient;
  maxBytes: number;
  /** Whether to send without being asked, and what other processes left as well. */
  pushes: boolean;
  warn(message: string): void;
}

/** The spool: every event is in a file before `append` returns, and stays there until the server has it. */
export class DiskJournal implements Journal {
  readonly isLasting = true;
  deliveredBytes = 0;
  readonly #options: DiskJournalOptions;
  readonly #stream = randomUUID();
  readonly #segments: Segment[] = [];
  readonly #own = new Pump(() => this.#sendOwn());
  readonly #others = new Pump(() => this.#sendOthers());
  readonly #adopter: NodeJS.Timeout | undefined;
  #seq = 0;
  #ownBytes = 0;
  #otherBytes: number;
  #sealing: Promise<unknown> = Promise.resolve();
  #syncedAt = 0;
  #syncTimer: NodeJS.Timeout | undefined;

  constructor(options: DiskJournalOptions) {
    this.#options = options;
    mkdirSync(options.folder, { recursive: true, mode: 0o700 });
    this.#otherBytes = leftoverBytes(options.folder, this.#stream);
    if (!options.pushes) return;
    this.#others.nudge();
    this.#adopter = setInterval(() => this.#others.nudge(), ADOPT_EVERY_MS).unref();
  }

  get obstacle(): string | undefined {
    const { maxBytes } = this.#options;
    if (this.#ownBytes + this.#otherBytes < maxBytes) return undefined;
    return `the audit spool is full (${megabytes(maxBytes)} of events are waiting for the Gatehouse server)`;
  }

  append(event: AuditEvent, shared: Buffer): void {
    const line = numberedLine(event, shared, ++this.#seq);
    if (this.#ownBytes + this.#otherBytes >= this.#options.maxBytes + RESERVE_BYTES) throw new Error(this.obstacle);
    const now = Date.now();
    let segment = this.#segments.at(-1);
    if (!segment?.hasRoom(now)) {
      this.#sealLast();
      segment = new Segment(this.#options.folder, this.#stream, this.#seq, now);
      this.#segments.push(segment);
    }
    try {
      this.#ownBytes += segment.write(line);
    } catch (error) {
      this.#sealLast();
      throw error;
    } finally {
      if (this.#options.pushes) this.#own.nudge();
    }
    // Starting at once covers a tool that goes on to block the event loop, and with it the timer.
    if (Math.abs(now - this.#syncedAt) >= SYNC_EVERY_MS) this.#syncInBackground();
    else this.#syncTimer ??= setTimeout(() => this.#syncInBackground(), SYNC_EVERY_MS).unref();
  }

  async sync(): Promise<void> {
    try {
      await Promise.all([this.#sealing, this.#segments.at(-1)?.sync()]);
    } catch (error) {
      // A file that failed to sync can't be trusted again.
      this.#sealLast();
      throw error;
    }
  }

  flush(): Promise<void> {
    return this.#own.run();
  }

  async drain(): Promise<void> {
    this.#sealLast();
    await Promise.all([this.#own.run(), this.#others.run()]);
  }

  async close(): Promise<void> {
    clearInterval(this.#adopter);
    this.#own.stop();
    this.#others.stop();
    this.#sealLast();
    await this.#sealing;
  }

  #syncInBackground(): void {
    clearTimeout(this.#syncTimer);
    this.#syncTimer = undefined;
    this.#syncedAt = Date.now();
    this.sync().catch(this.#warnOfDisk);
  }

  #sealLast(): void {
    const last = this.#segments.at(-1);
    if (!last || last.isSealed) return;
    const before = this.#sealing;
    this.#sealing = last
      .seal()
      .catch(this.#warnOfDisk)
      .then(() => before);
  }

  #warnOfDisk = (error: Error) => this.#options.warn(`The audit spool could not be synced to disk: ${error.message}`);

  async #sendOwn(): Promise<void> {
    for (const segment of [...this.#segments]) {
      if (!segment.isSealed && segment.isRemoved) this.#sealLast();
      const { size, sent, isSealed } = segment;
      if (sent < size) await this.#send(this.#stream, (await readLines(segment.path, sent)).subarray(0, size - sent));
      segment.sent = size;
      this.#ownBytes -= size - sent;
      // It may have grown before it was sealed, and no later segment may overtake it.
      if (!isSealed) return;
      await rm(segment.path, { force: true });
      this.#segments.shift();
    }
  }

  async #sendOthers(): Promise<void> {
    const { folder } = this.#options;
    try {
      await adoptLeftovers(folder, this.#stream, (stream, lines) => this.#send(stream, lines));
    } finally {
      this.#otherBytes = leftoverBytes(folder, this.#stream);
    }
  }

  async #send(stream: string, lines: Buffer): Promise<void> {
    await deliver(this.#options.api, stream, lines, (line, reason) => {
      const path = join(this.#options.folder, "refused.log");
      this.#options.warn(
        `The server refused an event${setAside(line, path) ? `, which is kept in ${path}` : ""}: ${reason}`,
      );
    });
    this.deliveredBytes += lines.length;
  }
}

/** Never throws: on a full disk, only sending what follows makes room. */
function setAside(line: Buffer, path: string): boolean {
  try {
    const hasRoom = (statSync(path, { throwIfNoEntry: false })?.size ?? 0) < MAX_REFUSED_BYTES;
    if (hasRoom) appendFileSync(path, line, { mode: 0o600 });
    return hasRoom;
  } catch {
    return false;
  }
}
