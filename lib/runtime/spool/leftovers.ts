import { existsSync, readdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { readLines } from "./segment";
import { inspectSegment } from "./segment-name";

type Send = (stream: string, lines: Buffer) => Promise<void>;

function othersSegments(folder: string, ownStream: string): string[] {
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(".jsonl") && !name.startsWith(ownStream))
    .sort();
}

export function leftoverBytes(folder: string, ownStream: string): number {
  const sizeOf = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  return othersSegments(folder, ownStream).reduce((sum, name) => sum + sizeOf(name), 0);
}

/**
 * Sends what other writers left in the folder. It needs no lock: the server drops repeats, each stream is sent in order,
 * and only a segment that was sealed before it was read is removed.
 */
export async function adoptLeftovers(folder: string, ownStream: string, send: Send): Promise<void> {
  let skipped: string | undefined;
  for (const name of othersSegments(folder, ownStream)) {
    const segment = inspectSegment(name);
    if (!segment || segment.stream === skipped) continue;
    if (segment.state === "open") {
      skipped = segment.stream;
      continue;
    }
    const path = join(folder, name);
    await send(segment.stream, await readLines(path));
    if (segment.state === "sealed") await rm(path, { force: true });
  }
}
