import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "@/lib/runtime/replace-file";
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
    try {
      replaceFile(this.#file, JSON.stringify(cached));
    } catch (error) {
      rmSync(this.#file, { force: true });
      throw error;
    }
  }

  get isRevoked(): boolean {
    return existsSync(this.#revoked);
  }

  revoke(): void {
    rmSync(this.#file, { force: true });
    replaceFile(this.#revoked, "", { flush: true });
  }

  reinstate(): void {
    rmSync(this.#revoked, { force: true });
  }
}
