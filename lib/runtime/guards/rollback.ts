import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Gatehouse } from "@/lib/runtime/gatehouse";
import { Task } from "@/lib/runtime/task";
import { codeOf, putPinned, readPinned } from "./pinned";
import { backupFile, digestOf, readRecord, saveRecord, type WriteRecord, writesFolder } from "./write-record";

const LOCK_IS_STALE_MS = 30_000;

export interface WriteSelection {
  requestId?: string;
  writeId?: string;
}

function folderOf({ stateFolder }: Gatehouse): string | undefined {
  return stateFolder && existsSync(writesFolder(stateFolder)) ? writesFolder(stateFolder) : undefined;
}

export const hasWrites = (gatehouse: Gatehouse) => folderOf(gatehouse) !== undefined;

/** The writes of this key's agents on this machine, newest first. */
export function listWrites(gatehouse: Gatehouse, { requestId, writeId }: WriteSelection = {}): WriteRecord[] {
  const folder = folderOf(gatehouse);
  if (!folder) return [];
  return readdirSync(folder)
    .filter((name) => (writeId === undefined ? name.endsWith(".json") : name === `${writeId}.json`))
    .flatMap((name) => readRecord(join(folder, name)) ?? [])
    .filter(({ task }) => (requestId ?? task.requestId) === task.requestId && gatehouse.agent(task.agent))
    .sort((first, second) => second.time - first.time);
}

/** Undoes one write, or a request's, newest first. If any file has changed since, it throws and touches none. */
export function rollBack(gatehouse: Gatehouse, selection: WriteSelection): WriteRecord[] {
  const id = selection.writeId ?? selection.requestId;
  const folder = folderOf(gatehouse);
  const unknown = new Error(`This machine's state folder has no write for ${id}.`);
  if (!folder || id === undefined) throw unknown;
  return oneAtATime(folder, () => {
    const found = listWrites(gatehouse, selection);
    if (found.length === 0) throw unknown;
    const writes = found.filter(({ rolledBack }) => !rolledBack);
    checkUnchanged(folder, writes);
    const taskId = randomUUID();
    return writes.map((write, step) => {
      const { id, path, change, task } = write;
      putPinned(path, backupOf(folder, write), { replaces: change === "replaced" });
      const record = { ...write, rolledBack: true };
      saveRecord(folder, record);
      Task.running(gatehouse.restore({ ...task, taskId, step })).recordIfAble({
        type: "note",
        role: "rollback",
        text: `Rolled back ${path}.`,
        detail: { write_id: id, path },
      });
      return record;
    });
  });
}

function backupOf(folder: string, { id, previous }: WriteRecord) {
  return previous && { bytes: readFileSync(backupFile(folder, id)), mode: previous.mode };
}

function checkUnchanged(folder: string, writes: WriteRecord[]): void {
  const expected = new Map<string, string | undefined>();
  for (const write of writes) {
    const { path, sha256, previous } = write;
    const current = expected.has(path) ? expected.get(path) : digestOf(readPinned(path, 2 ** 31 - 1));
    if (current !== sha256) throw new Error(`${path} has changed since it was written, so nothing was rolled back.`);
    if (digestOf(backupOf(folder, write)) !== previous?.sha256) {
      throw new Error(`The backup of ${path} is damaged, so nothing was rolled back.`);
    }
    expected.set(path, previous?.sha256);
  }
}

/** Every runtime on the folder may be asked for the same rollback at once. */
function oneAtATime<Value>(folder: string, work: () => Value): Value {
  const lock = join(folder, "lock");
  const release = () => rmSync(lock, { recursive: true, force: true });
  for (;;) {
    try {
      mkdirSync(lock);
      break;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
      const since = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Math.abs(Date.now() - since) > LOCK_IS_STALE_MS) release();
      else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
  try {
    return work();
  } finally {
    release();
  }
}
