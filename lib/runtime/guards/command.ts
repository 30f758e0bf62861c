import type { Readable } from "node:stream";
import * as z from "zod";
import { Sandbox } from "@/lib/runtime/sandbox/sandbox";
import type { Task } from "@/lib/runtime/task";
import { Capped, type GuardOptions, guardedTool } from "./tool";

const MAX_NAMED_WRITES = 20;

export interface CommandOptions extends GuardOptions {
  /** The command's input, when the call has no `stdin`. */
  input?: Readable;
  /** Told when the command has ended and its sandbox is gone, which is later than a time-out is thrown. */
  onStarted?(gone: Promise<unknown>): void;
}

export function runCommandTool(task: Task, options: CommandOptions) {
  return guardedTool(task, {
    name: "run_command",
    description: "Runs a command in a sandbox that holds only the files and hosts that the policy allows.",
    input: z.strictObject({
      command: z
        .union([z.string(), z.array(z.string()).min(1)])
        .describe("A Bash command line, or one program and its arguments as a list."),
      cwd: z.string().optional().describe("The folder to run in. The workspace when absent."),
      stdin: z.string().optional().describe("Text for its standard input."),
    }),
    run({ command, cwd, stdin }, { reach, permit, signal, report }) {
      const argv = typeof command === "string" ? ["/bin/bash", "--noprofile", "--norc", "-c", "--", command] : command;
      // The rest of the limit is for the result's other fields.
      const stdout = new Capped(Math.floor(permit.maxOutputBytes * 0.75));
      const stderr = new Capped(Math.floor(permit.maxOutputBytes * 0.15));

      async function runInSandbox() {
        const sandbox = await Sandbox.open(reach, { argv, cwd, hostEnv: options.env });
        try {
          signal.throwIfAborted();
          const child = sandbox.spawn();
          signal.addEventListener("abort", () => void sandbox.stop());
          child.stdout.on("data", stdout.add);
          child.stderr.on("data", stderr.add);
          // A command need not read its input.
          child.stdin.on("error", () => {});
          if (stdin === undefined && options.input) options.input.pipe(child.stdin);
          else child.stdin.end(stdin);

          const { exitCode, passedLimit } = await sandbox.ended(() => stderr.text);
          signal.throwIfAborted();
          report({ exitCode, networkBytes: sandbox.networkBytes });
          if (passedLimit) throw new Error(`The command was ended, and its writes dropped: ${passedLimit}.`);
          const { written, refused } = sandbox.keepWrites();
          report({ failed: exitCode !== 0 || refused.length > 0 });
          return {
            exit_code: exitCode,
            stdout: stdout.text,
            stderr: stderr.text,
            ...((stdout.isCut || stderr.isCut) && { truncated: true }),
            ...(written.length > 0 && { written: firstOf(written) }),
            ...(refused.length > 0 && { refused: firstOf(refused) }),
          };
        } finally {
          await sandbox.close();
        }
      }
      const running = runInSandbox();
      options.onStarted?.(running.catch(() => {}));
      return running;
    },
  });
}

function firstOf(lines: string[]): string[] {
  const more = lines.length - MAX_NAMED_WRITES;
  return more > 0 ? [...lines.slice(0, MAX_NAMED_WRITES), `And ${more} more.`] : lines;
}
