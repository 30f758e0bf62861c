import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { AgeStamp } from "./age";
import type { WholeBundle } from "./verify";

export interface CachedBundle {
  parts: WholeBundle;
  stamp: AgeStamp;
}

/** One key's last bundle on disk. Nothing read from it is trusted until it is verified again. */
export class BundleCache {
  readonly #file: string;
  /** A file of its own, so that a process that has not heard yet can't write over the news. */
  readonly #revoked: string;

  constructor(folder: string) {
    this.#file = join(folder, "bundle.json");
    this.#revoked = join(folder, "revoked");
  }

  read(): CachedBundle | undefined {
    return existsSync(this.#file) ? JSON.parse(readFileSync(this.#file, "utf8")) : undefined;
  }

  /** When the new one can't be written, the outdated one goes, so that a restart can't bring it back. */
  write(cached: CachedBundle): void {
    const draft = `${this.#file}.${randomUUID()}`;
    try {
      writeFileSync(draft, JSON.stringify(cached), { mode: 0o600 });
      renameSync(draft, this.#file);
    } catch (error) {
      for (const path of [draft, this.#file]) rmSync(path, { force: true });
      throw error;
    }
  }

  get isRevoked(): boolean {
    return existsSync(this.#revoked);
  }

  revoke(): void {
    rmSync(this.#file, { force: true });
    writeFileSync(this.#revoked, "", { mode: 0o600, flush: true });
  }

  reinstate(): void {
    rmSync(this.#revoked, { force: true });
  }
}
