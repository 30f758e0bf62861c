import { type Arguments, PLAIN_FLAG } from "./commands/options";
import type { Search } from "./disk";
import type { JsonObject } from "./json";

/** How a recursive command goes through a folder. What isn't known is taken to read everything. */
export function searchOfCommand(program: string, { options }: Arguments<string>): Search {
  const names = options.map(({ name }) => name);
  const has = (pattern: RegExp) => names.some((name) => pattern.test(name));
  const valuesOf = (pattern: RegExp, from = 0) =>
    options.slice(from).flatMap(({ name, value }) => (pattern.test(name) ? (value?.text ?? "*") : []));
  if (options.some(({ name, value }) => name.startsWith("--") && !value && !PLAIN_FLAG.test(name))) return {};

  if (/^[ef]?grep$/.test(program)) {
    // The last of these that matches wins, and the first says what becomes of a file that none matches.
    const isNarrowed = names.find((name) => /^--(?:include|exclude|exclude-from)$/.test(name)) === "--include";
    return {
      skipsLinks: !has(/^(?:-R|-S|--dereference-recursive)$/),
      only: isNarrowed ? valuesOf(/^--include$/) : undefined,
      exceptFiles: valuesOf(/^--exclude$/, names.lastIndexOf("--include") + 1).filter(hasNoBraces),
      exceptFolders: has(/^--include-dir$/) ? [] : valuesOf(/^--exclude-dir$/).filter(hasNoBraces),
    };
  }
  if (program !== "rg") return {};
  return {
    ...ripgrep([...valuesOf(/^(?:-g|--glob)$/), ...valuesOf(/^--iglob$/)]),
    namesOnly: has(/^--files$/),
    ignores: !has(/^(?:-u|--unrestricted|--no-ignore.*)$/),
    skipsHidden: !has(/^(?:-u|--unrestricted|-\.|--hidden|-t|--type|--ignore-file)$/),
    skipsLinks: !has(/^(?:-L|--follow)$/),
  };
}

/** Claude Code's and Cursor's Grep: ripgrep, with hidden files. */
export function searchOfGrep({ glob }: JsonObject): Search {
  const words = typeof glob === "string" ? glob.split(/\s+/).filter(Boolean) : [];
  const globs = words.flatMap((word) => (word.includes("{") ? word : word.split(",")));
  // A host that doesn't split the text would take several exclusions for one, which excludes nothing.
  const isUnsure = globs.length > 1 && globs[0]?.startsWith("!");
  const search = ripgrep(isUnsure ? [...globs.filter((one) => !one.startsWith("!")), "*"] : globs);
  return { ...search, exceptFolders: [".git", ...search.exceptFolders], ignores: true, skipsLinks: true };
}

/** Gemini CLI's: ripgrep or, without it, git grep, which reads hidden files and takes a folder for a pattern. */
export function searchOfGemini({ include, include_pattern: glob = include, no_ignore }: JsonObject): Search {
  const globs = typeof glob !== "string" || !glob ? [] : glob.startsWith("!") ? [glob] : [glob, `${glob}/**`];
  return { ...ripgrep(globs), ignores: !no_ignore, skipsLinks: true };
}

/** The last glob that matches wins, so an exclusion counts only after every inclusion. */
function ripgrep(globs: string[]) {
  const only = globs.filter((glob) => !glob.startsWith("!"));
  const excluded = globs
    .slice(globs.findLastIndex((glob) => !glob.startsWith("!")) + 1)
    .map((glob) => glob.slice(1).replace(/^\*\*\/([^/]+)(?:(\/)\*\*)?$/, "$1$2"));
  return {
    only: only.length > 0 ? only : undefined,
    exceptFiles: excluded,
    exceptFolders: excluded.map((glob) => glob.replace(/\/$/, "")),
  };
}

function hasNoBraces(pattern: string): boolean {
  return !pattern.includes("{");
}
