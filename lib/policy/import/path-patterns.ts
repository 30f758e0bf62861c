import { isPattern } from "@/lib/policy/diff/pattern-logic";

/** What a restriction falls back on when nothing narrower is sure to hold it. */
export const EVERY_FILE = ["/**"];

const LONGEST_PATTERN = 500;
const FOREIGN_WILDCARD = /\[[^\]/]*\]|\{[^}]*\}|\?|\\[^\w/]/g;

export function hasForeignSyntax(text: string): boolean {
  return /[[{?]|\\[^\w/]|(?:^|\/)\.\.(?:\/|$)|^[!$%]/.test(text);
}

/** A pattern of ours that matches at least what the text does. */
function loosened(text: string): string {
  return text
    .replace(FOREIGN_WILDCARD, "*")
    .replaceAll("\\", "/")
    .replace(/^(?:.*\/)?\.\.(?:\/|$)|^[$%][^/]*\/?/, "**/")
    .split("/")
    .map((segment) => (segment === "**" ? segment : segment.replace(/\*+/g, "*")))
    .join("/");
}

function anywhere(pattern: string): string {
  return /^(?:\*\*(?:\/|$)|[/~]|[a-z]:)/i.test(pattern) ? pattern : `**/${pattern.replace(/^\.\//, "")}`;
}

/** A name may be a folder's, and then stands for all that it holds. */
function withContents(patterns: string[]): string[] {
  const all = patterns.flatMap((pattern) => {
    const bare = pattern.replace(/(?:\/\*{0,2})+$/, "");
    return bare === pattern && pattern !== "**" ? [pattern, `${pattern}/**`] : [bare === "**" ? "**" : `${bare}/**`];
  });
  return all.every((pattern) => isPattern("read", pattern)) ? all : EVERY_FILE;
}

/** An fnmatch pattern's `*` crosses folders, and a blocked name is blocked in every folder. */
export function blockedByFnmatch(text: string): string[] {
  if (text.length > LONGEST_PATTERN) return EVERY_FILE;
  const pattern = anywhere(loosened(text));
  return withContents([pattern.replace(/(?<=[^*])(?<!\*\*\/)\*(?=[^*])/g, "{*,*/**/*}")]);
}

/** Claude Code's paths follow gitignore, but start at `//` for the disk's root and at `/` for the project's. */
export function grantedByClaude(text: string): string | undefined {
  let pattern = text.replace(/^\.\//, "");
  if (text.startsWith("/")) pattern = text.slice(1) || ".";
  else if (!text.includes("/") && text !== "**" && text !== "~") pattern = `**/${text}`;
  return !hasForeignSyntax(text) && isPattern("read", pattern) ? pattern : undefined;
}

export function restrictedByClaude(text: string): string[] {
  if (text.length > LONGEST_PATTERN) return EVERY_FILE;
  const pattern = loosened(text);
  if (pattern.startsWith("//")) {
    const onWindows = pattern.replace(/^\/\/([a-z])\//i, "$1:/");
    return withContents([pattern.slice(1), ...(onWindows === pattern ? [] : [onWindows])]);
  }
  // In a user's own settings, / is the folder that holds them.
  if (pattern.startsWith("/")) return withContents([pattern.slice(1) || "**", `~/.claude${pattern}`]);
  const relative = pattern.replace(/^\.\//, "");
  const isOneName = /^[^/]+(?:\/\*{0,2})?$/.test(relative) && relative !== ".";
  return withContents([isOneName ? anywhere(relative) : relative]);
}
