import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { BOUNDS } from "@/lib/policy/bounds";

export const isText = (bytes: Buffer) => isUtf8(bytes) && !bytes.includes(0);

/** What a write would overwrite, so that the approver sees a diff. Nothing where there is no such small text. */
export function replacedText(path: string): string | undefined {
  try {
    const found = statSync(path);
    const bytes = found.isFile() && found.size <= BOUNDS.replacedText ? readFileSync(path) : undefined;
    return bytes && isText(bytes) ? bytes.toString() : undefined;
  } catch {
    return undefined;
  }
}
