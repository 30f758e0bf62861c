import { chmodSync, copyFileSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf } from "@/lib/runtime/errors";
import { inFolder, readPinned } from "@/lib/runtime/guards/pinned";
import type { Reach } from "@/lib/runtime/guards/reach";
import { digestOf } from "@/lib/runtime/guards/write-record";
import { maxFileBytes, readWithinLimits, refusingUnfit, writeGuarded } from "@/lib/runtime/guards/writes";
import { ANY_NAME } from "./scan";

export interface Kept {
  written: string[];
  /** Why each change was dropped. */
  refused: string[];
}

/** Where a command's writes wait. None reaches the real disk until it has been judged, as `write_file` would be. */
export class Holding {
  readonly #folders = new Map<string, string>();
  /** The real paths that something is mounted on, which leaves a placeholder behind. */
  readonly #mounted = new Set<string>();
  /** How each held file looked when it was last dealt with. */
  readonly #seen = new Map<string, string>();
  /** The digest of each real file when the command's own copy of it last matched. */
  readonly #matched = new Map<string, string | undefined>();
  /** The files that this command made, which it may go on changing. */
  readonly #own = new Set<string>();
  readonly #deleted: string[] = [];

  constructor(
    private reach: Reach,
    private readonly scratch: string,
  ) {}

  add(real: string): string {
    const held = join(this.scratch, `held-${this.#folders.size}`);
    mkdirSync(held);
    this.#folders.set(real, held);
    return held;
  }

  copyIn(real: string): void {
    const held = join(this.#folders.get(dirname(real)) as string, basename(real));
    copyFileSync(real, held);
    this.#isNew(held);
    this.#matched.set(real, digestOf({ bytes: readFileSync(held), mode: 0 }));
  }

  ignore(real: string): void {
    this.#mounted.add(real);
  }

  keep(): Kept {
    this.reach = this.reach.renewed();
    const kept: Kept = { written: [], refused: [] };
    for (const [real, held] of this.#folders) this.#keepFolder(held, real, kept);
    // A move is a write and a deletion. If the write was dropped, the deletion would lose the file.
    const isWhole = kept.refused.length === 0;
    for (const path of this.#deleted.splice(0)) {
      if (isWhole) this.#attempt(kept, () => this.#delete(path, kept));
      else kept.refused.push(`${path} was not deleted, as another change was refused.`);
    }
    return kept;
  }

  #isNew(held: string): boolean {
    const { ino, size, ctimeNs } = lstatSync(held, { bigint: true });
    const look = `${ino} ${size} ${ctimeNs}`;
    const isNew = this.#seen.get(held) !== look;
    this.#seen.set(held, look);
    return isNew;
  }

  #keepFolder(heldFolder: string, realFolder: string, kept: Kept): void {
    this.#attempt(kept, () => {
      for (const entry of inFolder(heldFolder, (folder) => readdirSync(folder, { withFileTypes: true }))) {
        const [held, path] = [join(heldFolder, entry.name), join(realFolder, entry.name)];
        if (this.#mounted.has(path)) continue;
        this.#attempt(kept, () => {
          if (entry.isDirectory()) {
            if (this.#mayFill(path)) inFolder(path, () => {}, { creates: true });
            this.#keepFolder(held, path, kept);
          } else if (!this.#isNew(held)) return;
          // An overlay marks what was deleted with a device.
          else if (entry.isCharacterDevice()) this.#deleted.push(path);
          else if (entry.isFile()) this.#write(path, held, kept);
          else
            throw this.reach.refuse({ path }, { reason: `${path} is a link, a pipe or a socket, which is not kept.` });
        });
      }
    });
  }

  #mayFill(folder: string): boolean {
    return [folder, join(folder, ANY_NAME)].every((path) => this.reach.decide("write", path).tier === "low");
  }

  #write(path: string, held: string | undefined, kept: Kept): void {
    const { reach } = this;
    const decision = reach.decide("write", path);
    if (decision.tier !== "low") throw reach.refuse({ path }, decision);
    const content = held === undefined ? undefined : refusingUnfit(reach, path, () => this.#read(held, path));
    if (held !== undefined && !content) return;
    const before = readWithinLimits(reach, path);
    if (digestOf(before) === digestOf(content) && before?.mode === content?.mode) return;
    if (this.#matched.has(path) && this.#matched.get(path) !== digestOf(before)) {
      throw reach.refuse({ path }, { reason: `${path} was changed outside the sandbox in the meantime.` });
    }
    const { sha256 } = writeGuarded(reach, path, content, before, this.#own.has(path) || reach.mayReplace(path));
    this.#matched.set(path, sha256);
    if (!before) this.#own.add(path);
    kept.written.push(path);
  }

  #read(held: string, path: string) {
    try {
      return readPinned(held, maxFileBytes(this.reach));
    } catch (error) {
      if (error instanceof Error) error.message = error.message.replace(held, () => path);
      throw error;
    }
  }

  #delete(path: string, kept: Kept): void {
    if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      this.#write(path, undefined, kept);
      return;
    }
    const names = () => inFolder(path, (folder) => readdirSync(folder));
    for (const name of names()) this.#attempt(kept, () => this.#delete(join(path, name), kept));
    if (names().length > 0 || !this.#mayFill(path)) return;
    inFolder(dirname(path), (folder) => rmdirSync(join(folder, basename(path))));
  }

  #attempt(kept: Kept, step: () => void): void {
    try {
      step();
    } catch (error) {
      kept.refused.push(messageOf(error));
    }
  }
}

/** Only once the command has ended. It, and the kernel, may have left folders that their owner can't enter. */
export function removeScratch(folder: string): void {
  const unlock = (path: Buffer) => {
    chmodSync(path, 0o700);
    for (const name of readdirSync(path, "buffer")) {
      const inner = Buffer.concat([path, Buffer.from("/"), name]);
      if (lstatSync(inner).isDirectory()) unlock(inner);
    }
  };
  unlock(Buffer.from(folder));
  rmSync(folder, { recursive: true, force: true });
}
