import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";

/** As much as `/decide` takes of the file that a write would replace. */
export const MAX_REPLACED_TEXT = 200_000;

export const isText = (bytes: Buffer) => isUtf8(bytes) && !bytes.includes(0);

/** What a write would overwrite, so that the approver sees a diff. Nothing where there is no such small text. */
export function replacedText(path: string): string | undefined {
  try {
    const found = statSync(path);
    const bytes = found.isFile() && found.size <= MAX_REPLACED_TEXT ? readFileSync(path) : undefined;
    return bytes && isText(bytes) ? bytes.toString() : undefined;
  } catch {
    return undefined;
  }
}
