#!/usr/bin/env node
import { parseArgs } from "node:util";
import { version } from "@/package.json";
import { type Command, type Invocation, type Options, UsageError } from "./command";
import { COMMANDS } from "./commands";

const [first = "--help", ...rest] = process.argv.slice(2);
const [name, words] = first === "help" && rest[0] ? [rest[0], ["--help"]] : [first, rest];
const entry = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;

async function unknown(kind: string, word: string, known: string[]): Promise<UsageError> {
  const guess = (await import("@/lib/policy/reading/problems")).closest(word, known);
  return new UsageError(`Unknown ${kind} "${word}".${guess ? ` Did you mean "${guess}"?` : ""}`);
}

/** Undefined when the words ask for help. */
async function parse(command: Command): Promise<Invocation<Options> | undefined> {
  const end = command.takesCommandLine && words.includes("--") ? words.indexOf("--") : words.length;
  const options = { ...command.options, help: { type: "boolean", short: "h" } } as const;
  const config = { args: words.slice(0, end), options, allowPositionals: true };
  const given = new Set<string>();
  for (const token of parseArgs({ ...config, strict: false, tokens: true }).tokens) {
    if (token.kind !== "option") continue;
    if (token.name === "help") return undefined;
    if (!Object.hasOwn(options, token.name)) {
      const known = Object.keys(options).map((long) => `--${long}`);
      throw await unknown("option", words[token.index]?.split("=", 1)[0] ?? "", known);
    }
    // The last would silently win, and an unset variable would pass for no filter at all.
    if (token.value !== undefined && given.has(token.name) && !command.options[token.name]?.multiple)
      throw new UsageError(`Give --${token.name} once.`);
    if (token.value === "") throw new UsageError(`--${token.name} is empty.`);
    given.add(token.name);
  }
  try {
    const { values, positionals } = parseArgs(config);
    return { values, operands: positionals, commandLine: words.slice(end + 1) };
  } catch (error) {
    throw new UsageError(`${(error as Error).message.split("\n")[0]?.replace(/\.$/, "")}.`);
  }
}

async function main(): Promise<number> {
  if (entry) {
    const { default: command } = await entry.load();
    const invocation = await parse(command);
    if (invocation) return (await command.run(invocation)) ?? 0;
    console.log((await import("./help")).commandHelp(name, entry.summary, command));
  } else if (["--version", "-v", "version"].includes(name)) {
    console.log(version);
  } else if (["--help", "-h", "help"].includes(name)) {
    console.log((await import("./help")).generalHelp());
  } else if (name.startsWith("-") && words.some((word) => Object.hasOwn(COMMANDS, word))) {
    throw new UsageError("Options go after the command.");
  } else {
    throw await unknown("command", name, [...Object.keys(COMMANDS), "--help", "--version"]);
  }
  return 0;
}

const isClosedPipe = (error: unknown) => (error as NodeJS.ErrnoException | undefined)?.code === "EPIPE";

function fail(error: unknown): number {
  if (isClosedPipe(error)) return entry?.failureCode ?? 0;
  const isUsage = error instanceof UsageError;
  const hint = isUsage ? ` See "gatehouse ${entry ? `${name} ` : ""}--help".` : "";
  console.error(`gatehouse: ${error instanceof Error ? error.message : error}${hint}`);
  return entry?.failureCode ?? (isUsage ? 2 : 1);
}

// A reader that has seen enough, such as `head`, is no error. The work goes on, so that its exit code still tells.
process.stdout.on("error", (error) => {
  if (!isClosedPipe(error) || entry?.answersOnStdout) process.exit(fail(error));
});
process.on("uncaughtException", (error) => process.exit(fail(error)));

main()
  .catch(fail)
  .then((code) => {
    process.exitCode = code;
  });
