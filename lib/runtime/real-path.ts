import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";

const MAX_LINKS = 40;
const LEADS_NOWHERE = new Set<unknown>(["ENOENT", "ENOTDIR", "ELOOP"]);

export function ifPresent<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (LEADS_NOWHERE.has((error as NodeJS.ErrnoException).code)) return undefined;
    throw error;
  }
}

/** Writing through a link to nothing creates its target, so such a link is followed too. */
export function realPath(path: string, links = 0): string {
  // A path of another system, such as C:\ on Linux, names nothing on this disk.
  if (!isAbsolute(path)) return path;
  const real = ifPresent(() => realpathSync.native(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = realPath(dirname(path), links);
  const named = join(folder, basename(path));
  if (!ifPresent(() => lstatSync(named, { throwIfNoEntry: false }))?.isSymbolicLink()) return named;
  if (links >= MAX_LINKS) throw new Error("too many links");
  const target = readlinkSync(named);
  return realPath(isAbsolute(target) ? target : `${folder}${sep}${target}`, links + 1);
}
