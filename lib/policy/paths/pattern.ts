import { Refusal } from "@/lib/policy/refusal";
import { expandBraces } from "@/lib/policy/wildcard";
import { checkPathText, WINDOWS_ABSOLUTE } from "./place";

export type Anchor = "root" | "workspace" | "home";

export interface PathPattern {
  readonly anchor: Anchor;
  readonly segments: readonly string[];
}

/** Syntax from other glob dialects is refused, because a deny that silently matched nothing would be a hole. */
export function parsePathPattern(text: string): PathPattern[] {
  checkPathText(text);
  if (text !== text.trim()) throw new Refusal("Remove the space at its start or end.");
  if (text.startsWith("!")) throw new Refusal("A pattern can't be negated with !. List it under deny instead.");
  if (/\?|\[(?:[!^]|\w-\w)|\*\.?\[|[@+!]\(/.test(text)) {
    throw new Refusal("Only *, ** and {a,b} are wildcards; ?, [a-z] and @(a|b) are not.");
  }
  if (/^(?:\$\{?[A-Z_]{2}|%\w+%|~[\w+-])/.test(text)) {
    throw new Refusal("Variables are not expanded. Start at the workspace, at ~/ or at /.");
  }
  const alternatives = expandBraces(text);
  if (!alternatives) throw new Refusal("Its braces make too many alternatives.");
  return alternatives.map(parseAlternative);
}

function parseAlternative(text: string): PathPattern {
  const path = text.normalize("NFC").replaceAll("\\", "/");
  const segments = path.split("/").filter((segment) => segment !== "" && segment !== ".");
  if (segments.includes("..")) throw new Refusal("A pattern can't hold .. (write the folder's absolute path).");
  if (segments.some((segment) => segment !== "**" && segment.includes("**"))) {
    throw new Refusal("** must be a whole segment, as in **/*.key.");
  }
  if (path.endsWith("/")) segments.push("**");
  if (/^[a-z]:\//i.test(path)) {
    return { anchor: "root", segments: [path.slice(0, 3).toLowerCase(), ...segments.slice(1)] };
  }
  if (WINDOWS_ABSOLUTE.test(text)) return { anchor: "root", segments: ["//", ...segments] };
  if (path.startsWith("/")) return { anchor: "root", segments };
  return segments[0] === "~" ? { anchor: "home", segments: segments.slice(1) } : { anchor: "workspace", segments };
}
