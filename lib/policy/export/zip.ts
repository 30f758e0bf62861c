import { strToU8, zipSync } from "fflate";
import type { ExportedFile } from "./index";

export function zipOf(files: readonly ExportedFile[]): Uint8Array<ArrayBuffer> {
  return new Uint8Array(zipSync(Object.fromEntries(files.map(({ path, text }) => [path, strToU8(text)]))));
}
