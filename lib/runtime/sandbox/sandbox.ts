import { type ChildProcessWithoutNullStreams, type StdioOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { messageOf } from "@/lib/runtime/errors";
import { Reach } from "@/lib/runtime/guards/reach";
import { Task } from "@/lib/runtime/task";
import { Holding, type Kept, removeScratch } from "./holding";
import { environmentOf, HOME, type Launch, layOut } from "./layout";
import { type Limits, limitedCommand, limitsOf, passedLimit } from "./limits";
import type { Mount } from "./mounts";
import { outputPipes } from "./pipes";
import { BRIDGE, HostProxy, PROXY_ENV, PROXY_SOCKET } from "./proxy";
import { findBubblewrap, NODE, NoSandboxError, systemMounts } from "./system";

const COUNT_EVERY_MS = 100;
const KILLED = 137;
const ISOLATION = [
  ...["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"],
  ...["--die-with-parent", "--new-session", "--hostname", "sandbox", "--json-status-fd", "3"],
  ...["--clearenv", "--args", "4"],
];
/** A descriptor that the runtime was itself started with would otherwise pass into the sandbox. */
const CLOSE_INHERITED = `for fd in /proc/self/fd/*; do fd=\${fd##*/}; ((fd > 4)) && exec {fd}>&-; done; exec "$@"`;

/** For a program that outlasts a call, such as an MCP server. `tool` is the name on its events. */
export function openSandbox(task: Task, launch: Launch & { tool: string }): Promise<Sandbox> {
  return Sandbox.open(new Reach(Task.running(task), { tool: launch.tool }), launch);
}

/** One command under bubblewrap. Open it, spawn once, keep its writes, and close it. */
export class Sandbox {
  readonly #bubblewrap: string;
  readonly #scratch: string;
  readonly #holding: Holding;
  readonly #limits: Limits;
  readonly #proxy: HostProxy | undefined;
  readonly #env: Record<string, string>;
  #words: string[] = [];
  #closed: Promise<unknown> | undefined;
  #drained: Promise<unknown> | undefined;
  #closing: Promise<void> | undefined;
  /** The sandbox's first process. When it dies, the kernel ends all the others. */
  #initPid: number | undefined;
  #exitCode: number | undefined;
  #isStopped = false;
  #passedLimit: string | undefined;

  private constructor(
    private readonly reach: Reach,
    launch: Launch,
  ) {
    this.#bubblewrap = findBubblewrap(reach, launch.hostEnv?.PATH ? launch.hostEnv : process.env);
    this.#limits = limitsOf(reach);
    this.#proxy = reach.policy.document.hosts?.low?.length ? new HostProxy(reach) : undefined;
    this.#env = { ...environmentOf(reach, launch), ...(this.#proxy && PROXY_ENV) };
    if (Object.entries(this.#env).join().includes("\0")) throw new Error("A variable holds a NUL character.");
    this.#scratch = realpathSync(mkdtempSync(join(reach.task.session.folder ?? tmpdir(), "gatehouse-sandbox-")));
    this.#holding = new Holding(reach, this.#scratch);
  }

  static async open(reach: Reach, launch: Launch): Promise<Sandbox> {
    const sandbox = new Sandbox(reach, launch);
    try {
      sandbox.#words = sandbox.#wordsFor(launch);
      await sandbox.#proxy?.listen(sandbox.#scratch);
      return sandbox;
    } catch (error) {
      await sandbox.close();
      throw error;
    }
  }

  get networkBytes(): number | undefined {
    return this.#proxy?.bytes;
  }

  spawn(): ChildProcessWithoutNullStreams {
    const [stdout, stderr] = outputPipes(this.#scratch);
    const stdio = ["pipe", stdout.writer, stderr.writer, "pipe", "pipe"] satisfies StdioOptions;
    const words = ["--norc", "-c", CLOSE_INHERITED, "sandbox", this.#bubblewrap, ...this.#words];
    const child = spawn("/bin/bash", words, { env: {} as NodeJS.ProcessEnv, cwd: "/", detached: true, stdio });
    // Sent this way, a variable shows in no list of processes, and acts on nothing outside the sandbox.
    const variables = Object.entries(this.#env).map(([name, value]) => `--setenv\0${name}\0${value}\0`);
    (child.stdio[4] as Writable).on("error", () => {}).end(variables.join(""));
    for (const { writer } of [stdout, stderr]) closeSync(writer);
    this.#closed = once(child, "close").catch(() => {});
    this.#drained = Promise.allSettled([once(stdout.reader, "close"), once(stderr.reader, "close")]);
    createInterface({ input: child.stdio[3] as Readable }).on("line", (line) => {
      const status = JSON.parse(line);
      this.#exitCode ??= status["exit-code"];
      this.#initPid = status["child-pid"];
      if (this.#isStopped) void this.stop();
    });
    const counting = setInterval(() => {
      if (this.#initPid !== undefined) this.#passedLimit ??= passedLimit(this.#initPid, this.#limits);
      if (this.#passedLimit) void this.stop();
    }, COUNT_EVERY_MS);
    void this.#closed.then(() => {
      clearInterval(counting);
      this.#initPid = undefined;
    });
    return Object.assign(child, {
      stdout: stdout.reader,
      stderr: stderr.reader,
    }) as unknown as ChildProcessWithoutNullStreams;
  }

  /** Throws if the sandbox could not be set up, with what bubblewrap said. */
  async ended(stderr: () => string): Promise<{ exitCode: number; passedLimit?: string }> {
    await Promise.all([this.#closed, this.#drained]);
    if (this.#exitCode === undefined && !this.#isStopped) {
      throw new NoSandboxError(`it could not be set up (${stderr().trim()})`);
    }
    return { exitCode: this.#exitCode ?? KILLED, passedLimit: this.#passedLimit };
  }

  /** Ends every process in it. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    try {
      if (this.#initPid !== undefined) process.kill(this.#initPid, "SIGKILL");
    } catch {
      // It has just ended by itself.
    }
    await this.#closed;
  }

  /** Judges what has been written since the last time, and puts on the real disk what passes. */
  keepWrites(): Kept {
    return this.#holding.keep();
  }

  /** Drops the writes that were not kept. */
  close(): Promise<void> {
    this.#closing ??= (async () => {
      await this.stop();
      await this.#proxy?.close();
      removeScratch(this.#scratch);
    })().catch((error) => this.reach.task.session.warn(`${this.#scratch} was left behind: ${messageOf(error)}`));
    return this.#closing;
  }

  #wordsFor(launch: Launch): string[] {
    const { cwd, mounts: granted } = layOut(this.reach, launch);
    const system = systemMounts(this.reach);
    const scratchFolder = (path: string) => ["--size", String(this.#limits.memory), "--tmpfs", path];
    const emptied = [...system, ...granted].filter(({ kind }) => kind === "empty").map(({ path }) => path);
    const command = limitedCommand(this.#limits, launch.argv);
    writeFileSync(join(this.#scratch, "mask"), "", { mode: 0 });
    return [
      ...ISOLATION,
      ...system.flatMap((mount) => this.#mountWords(mount)),
      ...scratchFolder("/tmp"),
      ...granted.flatMap((mount) => this.#mountWords(mount)),
      ...["--proc", "/proc", "--dev", "/dev", ...scratchFolder("/dev/shm"), ...scratchFolder(HOME)],
      ...(this.#proxy ? ["--ro-bind", join(this.#scratch, "proxy"), PROXY_SOCKET] : []),
      // Root needs no capability to write the kernel's settings in /proc.
      ...[...emptied, "/proc", "/dev", "/"].flatMap((path) => ["--remount-ro", path]),
      ...["--chdir", cwd, "--"],
      ...(this.#proxy ? [NODE, "-e", BRIDGE, "--", ...command] : command),
    ];
  }

  #mountWords(mount: Mount): string[] {
    const { path } = mount;
    if (mount.kind === "copy") {
      this.#holding.copyIn(path);
      return [];
    }
    this.#holding.ignore(path);
    switch (mount.kind) {
      case "read":
        return ["--ro-bind", path, path];
      case "empty":
        return ["--tmpfs", path];
      case "mask":
        return ["--ro-bind", join(this.#scratch, "mask"), path];
      case "link":
        return ["--symlink", mount.target, path];
      case "stage":
        return ["--bind", this.#holding.add(path), path];
      default:
        return [
          "--overlay-src",
          path,
          "--overlay",
          this.#holding.add(path),
          mkdtempSync(`${this.#scratch}/work-`),
          path,
        ];
    }
  }
}
