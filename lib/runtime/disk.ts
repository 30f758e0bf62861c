import { lstatSync, readdirSync } from "node:fs";
import picomatch from "picomatch/posix";
import type { Disk } from "@/lib/policy/disk";
import { ifPresent, realPath } from "./real-path";
import { guardedInSearch } from "./search-walk";

const MAX_GLOB_WORDS = 2000;
/** What every shell and picomatch read alike, and with few enough stars to match quickly. */
const PLAIN_GLOB = /^(?:[^\\[\](){}|"!^$+@]|\[[\w.-]+\]|\[REDACTED:\w+\])*$/;
const MAX_STARS = 3;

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

/** This machine's files, as the policy engine asks about them. */
export const localDisk: Required<Disk> = {
  realPath: (path) => realPath(path),
  expandGlob,
  searchReaches: (folder, isGuarded, search) => !guardedInSearch(folder, isGuarded, search).next().done,
};
