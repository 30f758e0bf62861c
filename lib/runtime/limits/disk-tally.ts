import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { sha256 } from "@/lib/ledger/digest";
import type { OfflineTally } from "@/lib/policy/limits/allowance";
import type { Account } from "@/lib/policy/limits/allowances";
import { replaceFile } from "@/lib/runtime/replace-file";
import { SlidingCount } from "./sliding-count";

/** A count that outlasts a restart during an outage, and that the processes of one state folder share. */
export class DiskTally implements OfflineTally {
  readonly #totalFile: string;
  readonly #owedFile: string;
  #owed: SlidingCount;
  #read = { file: 0, bytes: 0 };

  constructor(
    private readonly folder: string,
    account: Account,
    private readonly windowMs: number,
  ) {
    const path = join(folder, `limit-${windowMs}-${sha256(JSON.stringify(account)).slice(0, 32)}`);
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
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    appendFileSync(this.#owedFile, `${now} ${amount}\n`);
  }

  reset(total: number, now: number): void {
    replaceFile(this.#totalFile, `${now} ${total}\n`);
    rmSync(this.#owedFile, { force: true });
  }
}

/** A count per user leaves a file for each. One that has not changed for its whole window counts nothing. */
export async function removeSpentTallies(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const windowMs = Number(/^limit-(\d+)-/.exec(name)?.[1]);
    const path = join(folder, name);
    const changed = windowMs ? await stat(path).catch(() => undefined) : undefined;
    if (changed && Date.now() - changed.mtimeMs > windowMs) await rm(path, { force: true });
  }
}

function entries(lines: Buffer): number[][] {
  return [...lines.toString().matchAll(/^(\d+) ([\d.e+-]+)$/gm)].map((match) => match.slice(1).map(Number));
}
