import { isUtf8 } from "node:buffer";
import { createReadStream, existsSync, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { UsageError } from "./command";

/** Room for the longest policy, at four bytes a character. */
const MAX_FILE_MEGABYTES = 16;
const STANDARD_INPUT = "standard input";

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

async function textOf(name: string, chunks: AsyncIterable<Buffer>, maxMegabytes: number): Promise<string> {
  const read: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > maxMegabytes * 2 ** 20) throw new Error(`it is larger than ${maxMegabytes} MB`);
      read.push(chunk);
    }
  } catch (error) {
    throw new UnreadableInput(name, `The file can't be read: ${systemCause(error)}.`);
  }
  const whole = Buffer.concat(read.splice(0));
  // UTF-16 without a byte-order mark is valid UTF-8, with a NUL beside each letter.
  if (!isUtf8(whole) || /^(?:.\0){2}|^(?:\0.){2}/s.test(whole.toString("latin1", 0, 4)))
    throw new UnreadableInput(name, "The file is not UTF-8 text. Save it as UTF-8.");
  return whole.toString();
}

/** Without its byte-order mark. `-` is standard input. */
export async function readText(path: string): Promise<string> {
  const chunks = path === "-" ? process.stdin : createReadStream(path);
  return (await textOf(path, chunks, MAX_FILE_MEGABYTES)).replace(/^\uFEFF/, "");
}

/** Exactly as it came. */
export function readStandardInput(maxMegabytes: number): Promise<string> {
  return textOf(STANDARD_INPUT, process.stdin, maxMegabytes);
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

export function checkWorkspace(path: string): void {
  if (!isFolder(path)) throw new UsageError(`--workspace names ${path}, which is not a folder.`);
}
