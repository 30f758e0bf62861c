import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { maskForLog } from "@/lib/filters/mask";
import { sizeBytes } from "@/lib/policy/duration";
import { isText } from "@/lib/runtime/replaced-text";
import { type FileContent, putPinned, readPinned, UnfitFile } from "./pinned";
import type { Reach } from "./reach";
import { backupFile, digestOf, pruneWrites, saveRecord, type WriteRecord, writesFolder } from "./write-record";

const MAX_DIFFED_BYTES = 1024 ** 2;
const DIFF_WITHIN_MS = 1000;

export const maxFileBytes = (reach: Reach) => sizeBytes(reach.settings.max_file_size ?? "10MB");

/** Runs a step on a file, and makes a denial of a file that the guards don't touch. */
export function refusingUnfit<Value>(reach: Reach, path: string, step: () => Value): Value {
  try {
    return step();
  } catch (error) {
    throw error instanceof UnfitFile ? reach.refuse({ path }, { reason: error.message }) : error;
  }
}

/** Reads a file that has been judged, within the limits on type and size. */
export function readWithinLimits(reach: Reach, path: string): FileContent | undefined {
  const types = reach.settings.file_types;
  if (types && !types.some((ending) => path.toLowerCase().endsWith(ending.toLowerCase()))) {
    const reason = `${path} is not of a type that the policy allows (${types.join(", ")}).`;
    throw reach.refuse({ path }, { reason, rule: "sandbox.file_types" });
  }
  return refusingUnfit(reach, path, () => readPinned(path, maxFileBytes(reach)));
}

/** Writes or, given no content, deletes a file that has been judged. The backup comes first. */
export function writeGuarded(
  reach: Reach,
  path: string,
  content: FileContent | undefined,
  before: FileContent | undefined,
  mayReplace = reach.mayReplace(path),
): WriteRecord {
  if (before && !mayReplace) {
    const reason = `${path} exists, and the policy's overwrite list doesn't let it be ${content ? "replaced" : "deleted"}.`;
    throw reach.refuse({ path }, { reason, rule: "overwrite" });
  }
  if (content && content.bytes.length > maxFileBytes(reach)) {
    const reason = `${path} would be larger than the limit of ${maxFileBytes(reach)} bytes.`;
    throw reach.refuse({ path }, { reason, rule: "sandbox.max_file_size" });
  }
  const { session, state } = reach.task;
  if (!session.folder) throw new Error("A write needs a state folder for its backup. Set GATEHOUSE_STATE.");
  const folder = writesFolder(session.folder);
  const record: WriteRecord = {
    id: randomUUID(),
    path,
    change: !before ? "created" : content ? "replaced" : "deleted",
    time: nextTime(),
    task: state,
    sha256: digestOf(content),
    previous: before && { sha256: digestOf(before) as string, mode: before.mode },
  };
  const { id, change, sha256, previous } = record;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  pruneWrites(folder);
  try {
    if (before) writeFileSync(backupFile(folder, id), before.bytes, { mode: 0o600, flush: true });
    saveRecord(folder, record);
    refusingUnfit(reach, path, () => putPinned(path, content, { replaces: before !== undefined }));
  } catch (error) {
    for (const file of [backupFile(folder, id), join(folder, `${id}.json`)]) rmSync(file, { force: true });
    throw error;
  }
  const { diff, masked } = diffOf(path, before, content);
  const detail = { write_id: id, change, sha256, previous_sha256: previous?.sha256, diff };
  reach.record({ type: "artifact", text: path, output_bytes: content?.bytes.length, detail, masked });
  return record;
}

let lastTime = 0;

function nextTime(): number {
  lastTime = Math.max(Date.now(), lastTime + 0.001);
  return lastTime;
}

/** Each side is masked whole: in a diff, a secret loses the lines around it that show what it is. */
function diffOf(path: string, ...sides: [FileContent | undefined, FileContent | undefined]) {
  if (sides.some((side) => side && (side.bytes.length > MAX_DIFFED_BYTES || !isText(side.bytes)))) return {};
  const { value, masked } = maskForLog(sides.map((side) => side?.bytes.toString() ?? ""));
  const [before = "", after = ""] = value;
  const diff = createTwoFilesPatch(path, path, before, after, undefined, undefined, { timeout: DIFF_WITHIN_MS });
  return { diff, masked: masked.length > 0 ? ["detail.diff"] : undefined };
}
