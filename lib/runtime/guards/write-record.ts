import { hash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { durationMs } from "@/lib/policy/duration";
import type { TaskState } from "@/lib/runtime/pipeline/types";
import { ifPresent } from "@/lib/runtime/real-path";
import { replaceFile } from "@/lib/runtime/replace-file";
import type { FileContent } from "./pinned";

/** One change to one file. It is kept in the state folder, beside what the file held before. */
export interface WriteRecord {
  id: string;
  path: string;
  change: "created" | "replaced" | "deleted";
  /** Milliseconds since 1970, with a fraction that orders a burst of writes. */
  time: number;
  task: TaskState;
  sha256?: string;
  previous?: { sha256: string; mode: number };
  rolledBack?: boolean;
}

export const digestOf = (content: FileContent | undefined) => content && hash("sha256", content.bytes);
export const backupFile = (folder: string, id: string) => join(folder, `${id}.before`);

/** All keys share it, so that replacing a key strands no backup. */
export const writesFolder = (keyFolder: string) => join(dirname(keyFolder), "gatehouse-writes");

export function saveRecord(folder: string, record: WriteRecord): void {
  replaceFile(join(folder, `${record.id}.json`), JSON.stringify(record), { flush: record.previous !== undefined });
}

/** Undefined for one that is gone, or that a power cut left empty: it must not hide the others. */
export function readRecord(file: string): WriteRecord | undefined {
  const text = ifPresent(() => readFileSync(file, "utf8"));
  return text?.endsWith("}") ? JSON.parse(text) : undefined;
}

const KEPT_MS = durationMs("90d");
const PRUNE_EVERY_MS = durationMs("1d");

/** Removes the records and backups that are past their time. A file's date spares every process but one a day. */
export function pruneWrites(folder: string): void {
  const ageOf = (name: string) => Date.now() - (statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  if (Math.abs(ageOf("pruned")) < PRUNE_EVERY_MS) return;
  writeFileSync(join(folder, "pruned"), "\n");
  for (const name of readdirSync(folder)) {
    if (/\.(?:json|before|draft)$/.test(name) && ageOf(name) > KEPT_MS) rmSync(join(folder, name), { force: true });
  }
}
