import { createReadStream, existsSync, statSync } from "node:fs";
import type { Readable } from "node:stream";
import { getSystemErrorMap } from "node:util";
import readBytes from "raw-body";
import { UsageError } from "./command";

/** Room for the longest policy, at four bytes a character. */
const MAX_FILE_MEGABYTES = 16;

export class UnreadableInput extends Error {
  constructor(
    name: string,
    readonly reason: string,
  ) {
    super(`${name}: ${reason}`);
  }
}

/** The system's own words for why it refused, without its code and call. */
export function systemCause(error: unknown): string {
  const { code, errno = 0, message } = error as NodeJS.ErrnoException;
  return code === "EISDIR" ? "it is a folder" : (getSystemErrorMap().get(errno)?.[1] ?? message);
}

async function textOf(
  name: string,
  stream: Readable,
  maxMegabytes: number,
  { ignoreBOM = false } = {},
): Promise<string> {
  const bytes = await readBytes(stream, { limit: maxMegabytes * 2 ** 20 }).catch((error) => {
    stream.destroy();
    const cause = error.type === "entity.too.large" ? `it is larger than ${maxMegabytes} MB` : systemCause(error);
    throw new UnreadableInput(name, `The file can't be read: ${cause}.`);
  });
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM }).decode(bytes);
  } catch {
    throw new UnreadableInput(name, "The file is not UTF-8 text. Save it as UTF-8.");
  }
}

/** Without its byte-order mark. `-` is standard input. */
export function readText(path: string): Promise<string> {
  return textOf(path, path === "-" ? process.stdin : createReadStream(path), MAX_FILE_MEGABYTES);
}

/** Exactly as it came. */
export function readStandardInput(maxMegabytes: number): Promise<string> {
  return textOf("standard input", process.stdin, maxMegabytes, { ignoreBOM: true });
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

export function checkWorkspace(path: string): void {
  if (!isFolder(path)) throw new UsageError(`--workspace names ${path}, which is not a folder.`);
}
