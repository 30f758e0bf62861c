import { strFromU8, unzipSync } from "fflate";
import { formatBytes } from "@/components/ui/format";
import { IMPORT_BOUNDS, type ImportFile } from "@/lib/policy/import";

const MAX_BYTES = 4 * IMPORT_BOUNDS.fileCharacters;
const EXPORTED = /^(?:policy\.yaml|AGENTS\.md|skills\/[^/]+\/SKILL\.md)$/;

/** A zip is taken to be an export, and gives its files. */
export async function readChosenFile(file: File): Promise<ImportFile[]> {
  if (file.size > MAX_BYTES) throw new Error(`It is larger than ${formatBytes(MAX_BYTES)}.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (!file.name.endsWith(".zip"))
    return [{ name: file.name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) }];
  let size = 0;
  const entries = Object.entries(
    unzipSync(bytes, {
      filter({ name, originalSize }) {
        size += originalSize;
        if (size > MAX_BYTES) throw new Error(`It holds more than ${formatBytes(MAX_BYTES)}.`);
        return EXPORTED.test(name);
      },
    }),
  );
  if (entries.length === 0) throw new Error("It is not a zip that Export made.");
  return entries.map(([name, content]) => ({ name, text: strFromU8(content) }));
}
