import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_NOCTTY } = fs.constants;
/** Linux's flag for a folder that may be passed through but not listed. Node doesn't name it. */
const O_PATH = 0o10000000;

/** The file is of a kind that the guards never touch. */
export class UnfitFile extends Error {}

export const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

/**
 * Opens a folder one segment at a time, following no link, and hands over a name for the descriptor. Whatever is swapped
 * on the way, that name is the folder at `real`, which is what was judged.
 */
export function inFolder<Value>(real: string, use: (pinned: string) => Value, { creates = false } = {}): Value {
  if (process.platform !== "linux") throw new Error("The guarded file tools need Linux. Run the agent in a container.");
  if (/^\/(?:proc|sys|dev)(?:\/|$)/.test(real) && !real.startsWith("/dev/shm/")) {
    throw new UnfitFile(`${real} belongs to the kernel, and holds no ordinary files.`);
  }
  let descriptor = fs.openSync("/", O_PATH | O_DIRECTORY);
  try {
    for (const segment of real.split("/").filter(Boolean)) {
      const next = `/proc/self/fd/${descriptor}/${segment}`;
      if (creates && !fs.lstatSync(next, { throwIfNoEntry: false })) fs.mkdirSync(next);
      const parent = descriptor;
      descriptor = fs.openSync(next, O_PATH | O_DIRECTORY | O_NOFOLLOW);
      fs.closeSync(parent);
    }
    const pinned = `/proc/self/fd/${descriptor}`;
    if (fs.readlinkSync(pinned) !== real) throw new UnfitFile(`${real} was moved while it was being opened.`);
    return use(pinned);
  } catch (error) {
    if (error instanceof Error) error.message = error.message.replace(/\/proc\/self\/fd\/\d+/g, "…");
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

export interface FileContent {
  bytes: Buffer;
  mode: number;
}

/** Undefined when there is no such file. */
export function readPinned(real: string, maxBytes: number): FileContent | undefined {
  const check = (stats: fs.Stats) => {
    if (!stats.isFile()) throw new UnfitFile(`${real} is not an ordinary file.`);
    if (stats.nlink > 1) throw new UnfitFile(`${real} is a hard link: it has another name, which can't be judged.`);
    if (stats.size > maxBytes) throw new UnfitFile(`${real} is larger than the limit of ${maxBytes} bytes.`);
    return stats;
  };
  try {
    return inFolder(dirname(real), (folder) => {
      const file = join(folder, basename(real));
      // Even opening a device can have an effect.
      check(fs.lstatSync(file));
      const descriptor = fs.openSync(file, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
      try {
        const { mode } = check(fs.fstatSync(descriptor));
        return { bytes: fs.readFileSync(descriptor), mode: mode & 0o777 };
      } finally {
        fs.closeSync(descriptor);
      }
    });
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** Puts a whole file in place or, given none, removes it. Unless it `replaces`, a file that is there makes it fail. */
export function putPinned(real: string, content: FileContent | undefined, { replaces }: { replaces: boolean }): void {
  const put = (folder: string) => {
    const file = join(folder, basename(real));
    if (!content) return fs.unlinkSync(file);
    if (!replaces) return fs.writeFileSync(file, content.bytes, { flag: "wx", mode: content.mode });
    const draft = join(folder, `.gatehouse-${crypto.randomUUID()}`);
    const { uid, gid } = fs.lstatSync(file);
    const descriptor = fs.openSync(draft, "wx", 0o600);
    try {
      fs.writeFileSync(descriptor, content.bytes);
      if (process.getuid?.() === 0) fs.fchownSync(descriptor, uid, gid);
      fs.fchmodSync(descriptor, content.mode);
      fs.fsyncSync(descriptor);
      fs.renameSync(draft, file);
    } finally {
      fs.closeSync(descriptor);
      fs.rmSync(draft, { force: true });
    }
  };
  inFolder(dirname(real), put, { creates: content !== undefined });
}
