import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import type { Search } from "@/lib/policy/disk";
import { expandBraces, wildcard } from "@/lib/policy/wildcard";
import { ifPresent, realPath } from "./real-path";

const MAX_SEARCHED_FILES = 250_000;
const PLAIN_GLOB = /^[\w.*/@+-]+$/;
/** ripgrep ranks these above .gitignore, so they can bring a file back. */
const OVERRIDING_FILES = [".ignore", ".rgignore"];
/** What Git and ripgrep, or two versions of ripgrep, read differently: braces, odd spaces, a byte-order mark, rare classes. */
const DISPUTED = /[{}]|[^\S ]|\*{3}|\[(?!(?:\w-\w|[\w.])+\])/;

/** The .gitignore files in force, innermost first. Undefined outside a repository, where they don't count. */
type Rules = { folder: string; patterns: Ignore }[] | undefined;

interface Guarded {
  path: string;
  isFolder: boolean;
  /** There was too much to look through. */
  isUntold: boolean;
}

interface Visit {
  rules: Rules;
  /** Something here can bring back what is ignored or hidden. */
  isOverridden: boolean;
}

/**
 * What a search of the folder would come upon for which `isGuarded` holds. It errs toward more.
 */
export function* guardedInSearch(
  folder: string,
  isGuarded: (path: string) => boolean,
  search: Search = {},
): Generator<Guarded> {
  if (search.namesOnly) return;
  const root = realPath(folder);
  const isWanted = search.only && mayMatch(search.only);
  const [skipsFile, skipsFolder] = [surelyNames(search.exceptFiles), surelyNames(search.exceptFolders)];
  const heedsRules = search.ignores || search.skipsHidden;
  const folders = new Map<string, Visit>([[root, heedsRules ? visitOf(root) : { rules: [], isOverridden: true }]]);
  let files = 0;
  for (const [current, inherited] of folders) {
    const entries: Dirent[] = ifPresent(() => readdirSync(current, { withFileTypes: true })) ?? [];
    const visit = enter(current, inherited, (name) => entries.some((entry) => entry.name === name));
    for (const entry of entries) {
      if (++files > MAX_SEARCHED_FILES) return yield { path: folder, isFolder: true, isUntold: true };
      if (entry.isSymbolicLink() && search.skipsLinks) continue;
      const named = join(current, entry.name);
      const path = entry.isSymbolicLink() ? realPath(named) : named;
      const isFolder = path === named ? entry.isDirectory() : Boolean(ifPresent(() => statSync(path))?.isDirectory());
      if ((isFolder ? skipsFolder : skipsFile)(entry.name)) continue;
      const isAskedFor = isWanted?.(named);
      if (isAskedFor === false && !isFolder) continue;
      const isBarred = isGuarded(named) || (path !== named && isGuarded(path));
      if (!isBarred && !isFolder) continue;
      if (!isAskedFor && isPassedOver(visit, named, isFolder, search)) continue;
      if (isBarred) yield { path: named, isFolder, isUntold: false };
      else if (!folders.has(path))
        folders.set(path, path === named ? within(visit, path) : { rules: [], isOverridden: true });
    }
  }
}

function isPassedOver({ rules = [], isOverridden }: Visit, path: string, isFolder: boolean, search: Search): boolean {
  if (isOverridden) return false;
  for (const { folder, patterns } of rules) {
    const { ignored, unignored } = patterns.test(relative(folder, path) + (isFolder ? "/" : ""));
    if (unignored) return false;
    if (ignored && search.ignores) return true;
  }
  return Boolean(search.skipsHidden) && path[path.lastIndexOf(sep) + 1] === ".";
}

/** Inside an ignored folder that is searched all the same, the rules would wrongly say that everything is ignored. */
function within(visit: Visit, path: string): Visit {
  const isIgnored = visit.rules?.some(({ folder, patterns }) => patterns.ignores(`${relative(folder, path)}/`));
  return isIgnored ? { rules: [], isOverridden: true } : visit;
}

function enter(folder: string, visit: Visit, holds: (name: string) => boolean, isAbove = false): Visit {
  if (visit.isOverridden) return visit;
  const linesOf = (name: string) => (holds(name) ? readFileSync(join(folder, name), "utf8").split(/\r?\n/) : []);
  const written = linesOf(".gitignore");
  // ripgrep stops reading at a line that is not UTF-8.
  const end = written.findIndex((line) => line.includes("\uFFFD"));
  const isSure = (line: string, at: number) => (end < 0 || at < end) && !DISPUTED.test(line);
  const doubtful = [...OVERRIDING_FILES.flatMap(linesOf), ...written.filter((line, at) => !isSure(line, at))];
  if (doubtful.some((line) => line.trimStart().startsWith("!"))) return { rules: [], isOverridden: true };
  const rules = holds(".git") ? [] : visit.rules;
  // Some versions of ripgrep miss a pattern with a slash when it comes from above the searched folder.
  const lines = written.filter(isSure).filter((line) => !isAbove || line.startsWith("!") || !/\/./.test(line));
  if (!rules || lines.length === 0) return { rules, isOverridden: false };
  const patterns = ignore({ ignorecase: false, allowRelativePaths: true }).add(lines);
  return { rules: [{ folder, patterns }, ...rules], isOverridden: false };
}

/** What the folders above say. */
function visitOf(folder: string): Visit {
  const parent = dirname(folder);
  if (parent === folder) return { rules: undefined, isOverridden: false };
  const above = enter(parent, visitOf(parent), (name) => existsSync(join(parent, name)), true);
  return within(above, folder);
}

/** True for every path that one of the globs could match, from whichever folder it starts, and for a few more. */
function mayMatch(globs: readonly string[]): (path: string) => boolean {
  const matchers = globs
    .flatMap((glob) => expandBraces(glob.toLowerCase()) ?? "*")
    .map((glob) => (PLAIN_GLOB.test(glob) ? glob : "*").split("/").filter((part) => !/^\.{0,2}$/.test(part)))
    .map((parts) => ({ name: wildcard(parts.pop() ?? "*"), folders: parts.map(wildcard) }));
  return (path) => {
    const parts = path.toLowerCase().split(sep);
    const last = parts.pop() ?? "";
    return matchers.some(({ name, folders }) => name(last) && folders.every((matches) => parts.some(matches)));
  };
}

/** True only for a name that every search tool would take one of the patterns to match. */
function surelyNames(patterns: readonly string[] = []): (name: string) => boolean {
  const matchers = patterns
    .flatMap((pattern) => expandBraces(pattern.replace(/\[([\w.@+-])\]/g, "$1")) ?? [])
    .filter((pattern) => PLAIN_GLOB.test(pattern) && !/\/|\*\*/.test(pattern))
    .map(wildcard);
  return (name) => matchers.some((matches) => matches(name));
}
