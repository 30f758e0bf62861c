import { homedir } from "node:os";
import { resolve } from "node:path";
import { connect } from "@/lib/runtime/connect";
import { GatehouseError, messageOf, ToolTimeoutError } from "@/lib/runtime/errors";
import { runCommandTool } from "@/lib/runtime/guards/command";
import { Reach } from "@/lib/runtime/guards/reach";
import { dockerLine } from "@/lib/runtime/sandbox/docker";
import { Task } from "@/lib/runtime/task";
import { defineCommand, UsageError } from "./command";
import { checkWorkspace } from "./input";

/** As `timeout` and `docker run` have them. */
const [TIMED_OUT, FAILED, REFUSED, INTERRUPTED] = [124, 125, 126, 130];

const say = (message: string) => console.error(`gatehouse: ${message}`);

export default defineCommand({
  usage: "--agent NAME [options] -- COMMAND...",
  details: `No shell reads the command: for a pipe, run bash -c. It needs GATEHOUSE_URL and GATEHOUSE_KEY. It exits as the command does; or with ${TIMED_OUT} at the time-out, ${REFUSED} if the command or one of its writes is refused, and ${FAILED} if there is no sandbox or no policy to judge by.`,
  options: {
    agent: { type: "string", value: "NAME", help: "The agent whose policy applies" },
    workspace: { type: "string", value: "FOLDER", help: "For a policy that names none; the current folder by default" },
    "request-id": { type: "string", value: "ID", help: "The request whose timeline shows it" },
    docker: { type: "string", value: "IMAGE", help: "Print a hardened docker run line instead of running it" },
  },
  takesCommandLine: true,
  async run({ values: { agent, workspace = ".", docker, "request-id": requestId }, operands, commandLine }) {
    if (operands.length > 0 || commandLine.length === 0) throw new UsageError("Give the command after --.");
    if (!agent) throw new UsageError("Name the agent with --agent.");
    checkWorkspace(workspace);
    const gatehouse = await connect({ kind: "exec", onWarning: say }).catch(failure);
    if (typeof gatehouse === "number") return gatehouse;
    const context = { workspace: resolve(workspace), cwd: process.cwd(), home: homedir() };
    try {
      const task = gatehouse.task({ agent, requestId, context, input: commandLine.join(" ") });
      const status = await (docker === undefined ? execute(task, commandLine) : print(task, commandLine, docker));
      await task.finish(status === 0 ? {} : { error: `The exit status was ${status}.` });
      return status;
    } finally {
      await gatehouse.close();
    }
  },
});

async function execute(task: Task, command: string[]): Promise<number> {
  const interrupted = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => interrupted.abort());
  const input = process.stdin.isTTY ? undefined : process.stdin;
  let gone: Promise<unknown> | undefined;
  const onStarted = (ended: Promise<unknown>) => {
    gone = ended;
  };
  try {
    const options = { signal: interrupted.signal, onWaiting: () => say("Waiting for an approver.") };
    const result = await runCommandTool(task, { input, onStarted }).call({ command }, options);
    const { exit_code = FAILED, stdout = "", stderr = "", truncated, refused = [] } = result;
    process.stdout.write(stdout);
    process.stderr.write(stderr);
    if (truncated) say("The output was cut at run_command's max_output.");
    for (const reason of refused) say(`A write was dropped. ${reason}`);
    return exit_code || (refused.length > 0 ? REFUSED : 0);
  } catch (error) {
    return interrupted.signal.aborted ? INTERRUPTED : failure(error);
  } finally {
    await gone;
    input?.destroy();
  }
}

async function print(task: Task, argv: string[], image: string): Promise<number> {
  try {
    const lineFor = ({ command }: { command: string[] }) =>
      dockerLine(new Reach(Task.running(task), { tool: "run_command" }), { argv: command }, image);
    const { line, notes } = await task.call("run_command", { command: argv }, lineFor);
    console.log(line);
    for (const note of notes) say(note);
    return 0;
  } catch (error) {
    return failure(error);
  }
}

function failure(error: unknown): number {
  say(messageOf(error));
  if (error instanceof ToolTimeoutError) return TIMED_OUT;
  return error instanceof GatehouseError ? REFUSED : FAILED;
}
