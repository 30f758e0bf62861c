/** What a search passes over. With nothing set, it reads all that the folder holds. */
export interface Search {
  /** It lists names and opens nothing, as `find` does. */
  readonly namesOnly?: boolean;
  /** It honours .gitignore. */
  readonly ignores?: boolean;
  readonly skipsHidden?: boolean;
  readonly skipsLinks?: boolean;
  /** Globs. It reads only the files that match one, and those even if they are ignored or hidden. */
  readonly only?: readonly string[];
  /** Patterns for names. */
  readonly exceptFiles?: readonly string[];
  readonly exceptFolders?: readonly string[];
}

/** What a runtime lends the engine, which by itself only judges text. If a method throws, the call is denied. */
export interface Disk {
  /** Where an absolute path leads. It may hold `..`, and need not exist yet: follow links as far as they go. */
  realPath(path: string): string;
  /**
   * The words that a shell in `cwd` would make of a glob (a backslash quotes the next character): an empty list when
   * nothing matches, undefined when it can't be told.
   */
  expandGlob?(pattern: string, cwd: string): readonly string[] | undefined;
  /**
   * Asked for each folder that is read recursively. True when the search can reach a file for which `isGuarded` holds
   * (or that can't be told), and the runtime can't exclude it. The call then needs approval.
   */
  searchReaches?(folder: string, isGuarded: (path: string) => boolean, search?: Search): boolean;
}
