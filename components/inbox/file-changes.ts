import type { Approval } from "@/lib/contracts/approvals";
import { argumentsOf, type Fields, fieldsOf } from "./wording";

export type FileChange = { title: string; before: string; after: string };

const REPLACEMENTS = [
  ["old_string", "new_string"],
  ["oldText", "newText"],
] as const;

/** Splits a file write's arguments into what reads best as a diff, and the rest. Every argument lands in one of the two. */
export function fileChanges(approval: Approval, currentText?: string | null): { changes: FileChange[]; rest: Fields } {
  const rest = { ...fieldsOf(argumentsOf(approval)) };
  const changes: FileChange[] = [];
  if (!Object.values(approval.kinds).includes("write")) return { changes, rest };

  const replacementIn = (fields: Fields, title: string) => {
    for (const [from, to] of REPLACEMENTS) {
      const { [from]: before, [to]: after, ...others } = fields;
      if (typeof before === "string" && typeof after === "string") return { change: { title, before, after }, others };
    }
    return undefined;
  };
  const single = replacementIn(rest, "Replaces this part of the file");
  if (single) return { changes: [single.change], rest: single.others };

  const edits = Array.isArray(rest.edits)
    ? rest.edits.map((edit, index) => replacementIn(fieldsOf(edit), `Replacement ${index + 1}`))
    : [];
  if (edits.length > 0 && edits.every((edit) => edit && Object.keys(edit.others).length === 0)) {
    changes.push(...edits.flatMap((edit) => edit?.change ?? []));
    delete rest.edits;
  }
  for (const name of ["content", "contents"]) {
    const after = rest[name];
    if (typeof after !== "string") continue;
    const title =
      typeof currentText === "string"
        ? "Changes to the file"
        : "The whole new text. It replaces whatever the file holds";
    changes.push({ title, before: currentText ?? "", after });
    delete rest[name];
  }
  return { changes, rest };
}
