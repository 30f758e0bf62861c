import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** A reader, or a crash, sees the old text or the new, never a part. A folder that was cleared away is made again. */
export function replaceFile(file: string, text: string, { mode = 0o600, flush = false } = {}): void {
  // Containers that share a folder can have the same process id.
  const draft = `${file}.${randomUUID()}.draft`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, text, { mode, flush });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
