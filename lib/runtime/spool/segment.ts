import { closeSync, fdatasync, fstatSync, mkdirSync, openSync, readSync, writeFileSync, writeSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { BATCH_BYTES, BATCH_EVENTS, wholeLines } from "./deliver";
import { SEGMENT_LIFE_MS, segmentName } from "./segment-name";

const syncData = promisify(fdatasync);

/** One file of a writer's stream, small enough to be sent as one batch. */
export class Segment {
  readonly path: string;
  /** Bytes written, and how many of them the server has. */
  size = 0;
  sent = 0;
  isSealed = false;

  readonly #folder: string;
  readonly #fd: number;
  readonly #createdAt: number;
  #events = 0;
  #syncedSize = 0;
  #synced: Promise<unknown> = Promise.resolve();

  constructor(folder: string, stream: string, firstSeq: number, now: number) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.path = join(folder, segmentName(stream, firstSeq, now));
    this.#fd = openSync(this.path, "ax+", 0o600);
    this.#folder = folder;
    this.#createdAt = now;
  }

  hasRoom(now: number): boolean {
    const isYoung = Math.abs(now - this.#createdAt) < SEGMENT_LIFE_MS;
    return isYoung && !this.isSealed && this.size < BATCH_BYTES && this.#events < BATCH_EVENTS;
  }

  /** Returns the bytes written. After a failure the segment must be sealed, so that a torn line is its last. */
  write(line: Buffer): number {
    const written = writeSync(this.#fd, line);
    if (written !== line.length) throw new Error("the disk took only part of the event");
    this.size += written;
    this.#events++;
    return written;
  }

  sync(): Promise<unknown> {
    if (this.#syncedSize < this.size) {
      const name = this.#syncedSize === 0 && syncFolder(this.#folder);
      this.#syncedSize = this.size;
      this.#synced = Promise.all([this.#synced, name, syncData(this.#fd)]);
    }
    return this.#synced;
  }

  seal(): Promise<unknown> {
    if (!this.isSealed) {
      this.isSealed = true;
      this.#synced = Promise.all([this.#restoreIfRemoved(), this.sync()]).finally(() => closeSync(this.#fd));
    }
    return this.#synced;
  }

  /** Whether the file was removed while it was open and held unsent events, say by a cleaner of temporary folders. */
  get isRemoved(): boolean {
    return this.sent < this.size && fstatSync(this.#fd).nlink === 0;
  }

  async #restoreIfRemoved(): Promise<void> {
    if (!this.isRemoved) return;
    const bytes = Buffer.alloc(this.size);
    readSync(this.#fd, bytes, 0, this.size, 0);
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.path, bytes, { mode: 0o600, flush: true });
  }
}

/** A new file's name lasts only once its folder is synced. Windows neither needs nor allows that. */
async function syncFolder(folder: string): Promise<void> {
  if (process.platform === "win32") return;
  const handle = await open(folder, "r");
  await handle.sync().finally(() => handle.close());
}

/** A segment's whole lines from an offset on. None if it is gone, which means that another process delivered it. */
export async function readLines(path: string, from = 0): Promise<Buffer> {
  const handle = await open(path, "r").catch((error) => {
    if (error.code !== "ENOENT") throw error;
  });
  if (!handle) return Buffer.alloc(0);
  try {
    const bytes = Buffer.allocUnsafe(Math.max((await handle.stat()).size - from, 0));
    const { bytesRead } = await handle.read(bytes, 0, bytes.length, from);
    return wholeLines(bytes.subarray(0, bytesRead));
  } finally {
    await handle.close();
  }
}
