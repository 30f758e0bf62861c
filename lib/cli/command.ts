import type { ParseArgsConfig, parseArgs } from "node:util";

type Option = NonNullable<ParseArgsConfig["options"]>[string] & {
  help: string;
  /** What `--help` calls the option's value, such as `NAME`. */
  value?: string;
};

export type Options = Record<string, Option>;

export interface Invocation<Declared extends Options> {
  values: ReturnType<typeof parseArgs<{ options: Declared; allowPositionals: true }>>["values"];
  /** The words that are not options, up to `--`. */
  operands: string[];
  /** The words after `--`. Unless the command `takesCommandLine`, they are operands instead. */
  commandLine: string[];
}

export interface Command<Declared extends Options = Options> {
  /** What follows the command's name, such as `POLICY... [options]`. */
  usage: string;
  /** Said under the summary in `--help`. */
  details?: string;
  options: Declared;
  takesCommandLine?: boolean;
  /** Returns the exit code; nothing means 0. */
  run(invocation: Invocation<Declared>): Promise<number | undefined> | Promise<void> | number | undefined;
}

/** A command's file exports this as its default. */
export function defineCommand<const Declared extends Options>(command: Command<Declared>): Command<Declared> {
  return command;
}

export const JSON_OPTION = { json: { type: "boolean", help: "Print the result as JSON" } } as const;

/** The command was typed wrongly. It exits with 2; any other error exits with 1. */
export class UsageError extends Error {
  override name = "UsageError";
}
