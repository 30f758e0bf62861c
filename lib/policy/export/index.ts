import { readDocument } from "@/lib/policy/reading/document";
import { PolicyError } from "@/lib/policy/reading/problems";

export interface ExportedFile {
  readonly path: string;
  readonly text: string;
}

/**
 * The whole policy as it was written, and its texts as the files that agents read. policy.yaml keeps those texts too, so
 * that applying it alone loses nothing. Throws a PolicyError.
 */
export function exportPolicy(source: string): ExportedFile[] {
  const result = readDocument(source);
  if (!result.ok) throw new PolicyError(result.problems);
  const { instructions = "", skills = {} } = result.document;
  return [
    { path: "policy.yaml", text: source },
    { path: "AGENTS.md", text: instructions },
    ...Object.entries(skills).map(([name, text]) => ({ path: `skills/${folderFor(name)}/SKILL.md`, text })),
  ].filter(({ text }) => text.trim() !== "");
}

/** A skill's name may be any text, and must not lead out of its folder. */
function folderFor(name: string): string {
  const escaped = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  return name.replace(/[\\/:*?"<>|%\p{Cc}]|^\.|[. ]$/gu, escaped);
}
