import { lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import picomatch from "picomatch/posix";
import type { Disk } from "@/lib/policy/disk";

const MAX_LINKS = 40;
const MAX_GLOB_WORDS = 2000;
const MAX_SEARCHED_FILES = 50_000;
/** What every shell and picomatch read alike, and with few enough stars to match quickly. */
const PLAIN_GLOB = /^(?:[^\\[\](){}|"!^$+@]|\[[\w.-]+\])*$/;
const MAX_STARS = 3;

const LEADS_NOWHERE = new Set<unknown>(["ENOENT", "ENOTDIR", "ELOOP"]);

function ifPresent<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (LEADS_NOWHERE.has((error as NodeJS.ErrnoException).code)) return undefined;
    throw error;
  }
}

/** Writing through a link to nothing creates its target, so such a link is followed too. */
function realPath(path: string, links = 0): string {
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

function expandGlob(pattern: string, cwd: string): string[] | undefined {
  const onDisk = (word: string) => (word.startsWith("/") ? word : `${cwd}/${word}`);
  const segments = pattern.split("/");
  let words = [""];
  for (const [index, segment] of segments.entries()) {
    const end = index === segments.length - 1 ? "" : "/";
    if (!/[*?[\\]/.test(segment)) {
      words = words.map((word) => word + segment + end);
      continue;
    }
    if (!PLAIN_GLOB.test(segment) || segment.includes("**") || segment.split("*").length > MAX_STARS + 1)
      return undefined;
    const matcher = picomatch.makeRe(segment, { dot: true, flags: "s" });
    // Some shells let `.*` match the parent folder.
    if (segment.startsWith(".") && /^\.(\*|\?\*?|\.\*)$/.test(segment)) return undefined;
    const matches = (name: string) => (segment.startsWith(".") || !name.startsWith(".")) && matcher.test(name);
    const listed = words.flatMap((word) =>
      (ifPresent(() => readdirSync(onDisk(word))) ?? []).map((name) => ({ word, name })),
    );
    // Whether `?` stands for a byte or a character depends on the shell's locale.
    if (/[?[]/.test(segment) && listed.some(({ name }) => /[^ -~]/.test(name))) return undefined;
    words = listed.filter(({ name }) => matches(name)).map(({ word, name }) => word + name + end);
    if (words.length > MAX_GLOB_WORDS) return undefined;
  }
  return words.filter((word) => ifPresent(() => lstatSync(onDisk(word)))).sort();
}

function searchReaches(folder: string, isGuarded: (path: string) => boolean): boolean {
  const folders = new Set([realPath(folder)]);
  let files = 0;
  for (const current of folders) {
    for (const entry of ifPresent(() => readdirSync(current, { withFileTypes: true })) ?? []) {
      const named = join(current, entry.name);
      const path = entry.isSymbolicLink() ? realPath(named) : named;
      if (++files > MAX_SEARCHED_FILES || isGuarded(named) || (path !== named && isGuarded(path))) return true;
      if (path === named ? entry.isDirectory() : ifPresent(() => statSync(path))?.isDirectory()) folders.add(path);
    }
  }
  return false;
}

/** This machine's files, as the policy engine asks about them. */
export const localDisk: Required<Disk> = { realPath: (path) => realPath(path), expandGlob, searchReaches };
