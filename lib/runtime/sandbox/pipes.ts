import { execFileSync } from "node:child_process";
import { constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";

export interface Pipe {
  reader: Socket;
  /** A descriptor for the command. Close it once the command has it. */
  writer: number;
}

/** What Node calls a pipe is a socket, which a script can't open as /dev/stdout or /dev/stderr. */
export function outputPipes(folder: string): [stdout: Pipe, stderr: Pipe] {
  const [stdout, stderr] = [join(folder, "stdout"), join(folder, "stderr")];
  execFileSync("/usr/bin/mkfifo", ["-m", "600", stdout, stderr]);
  const open = (path: string) => ({
    reader: new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false }),
    writer: openSync(path, constants.O_WRONLY),
  });
  return [open(stdout), open(stderr)];
}
