import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, gzip } from "node:zlib";

const ENCODERS = { br: promisify(brotliCompress), gz: promisify(gzip) };

/** Leaves compressed copies beside each script and style sheet, for the server to choose from. */
export async function compressAssets(folder: string): Promise<void> {
  const names = (await readdir(folder, { recursive: true })).filter((name) => /\.(?:js|css)$/.test(name));
  const copies = names.flatMap((name) =>
    Object.entries(ENCODERS).map(async ([extension, encode]) =>
      writeFile(join(folder, `${name}.${extension}`), await encode(await readFile(join(folder, name)))),
    ),
  );
  await Promise.all(copies);
}
