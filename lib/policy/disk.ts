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
  searchReaches?(folder: string, isGuarded: (path: string) => boolean): boolean;
}
