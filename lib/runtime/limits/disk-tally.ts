import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import type { OfflineTally } from "@/lib/policy/limits/allowance";
import { SlidingCount } from "./sliding-count";

/** A count that outlasts a restart during an outage, and that the processes of one state folder share. */
export class DiskTally implements OfflineTally {
  readonly #totalFile: string;
  readonly #owedFile: string;
  #owed: SlidingCount;
  #read = { file: 0, bytes: 0 };

  constructor(
    path: string,
    private readonly windowMs: number,
  ) {
    this.#totalFile = `${path}.total`;
    this.#owedFile = `${path}.owed`;
    this.#owed = new SlidingCount(windowMs);
  }

  total(now: number): number {
    const [[at = 0, total = 0] = []] = existsSync(this.#totalFile) ? entries(readFileSync(this.#totalFile)) : [];
    return (now - at < this.windowMs ? total : 0) + this.owed(now);
  }

  owed(now: number): number {
    const { birthtimeMs: file = 0, size = 0 } = statSync(this.#owedFile, { throwIfNoEntry: false }) ?? {};
    if (file !== this.#read.file || size < this.#read.bytes) {
      this.#owed = new SlidingCount(this.windowMs);
      this.#read = { file, bytes: 0 };
    }
    if (size > this.#read.bytes) {
      const unread = readFileSync(this.#owedFile).subarray(this.#read.bytes);
      for (const [at = now, amount = 0] of entries(unread)) this.#owed.add(at, amount);
      this.#read.bytes += unread.length;
    }
    return this.#owed.total(now);
  }

  add(amount: number, now: number): void {
    appendFileSync(this.#owedFile, `${now} ${amount}\n`);
  }

  reset(total: number, now: number): void {
    const draft = `${this.#totalFile}.${process.pid}`;
    writeFileSync(draft, `${now} ${total}\n`);
    renameSync(draft, this.#totalFile);
    rmSync(this.#owedFile, { force: true });
  }
}

function entries(lines: Buffer): number[][] {
  return [...lines.toString().matchAll(/^(\d+) ([\d.e+-]+)$/gm)].map((match) => match.slice(1).map(Number));
}
