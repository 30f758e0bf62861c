import type { OptionRoles } from "./options";

/** `script` is a command line, `folder` moves the command, and `untold` is as above. */
export type WrapperRole = "text" | "script" | "folder" | "read" | "write" | "untold";

/** A program that runs another. */
export interface Wrapper {
  readonly options: OptionRoles<WrapperRole>;
  /** Operands of its own before the command. */
  readonly skips?: number;
  /** `NAME=value` words may precede the command. */
  readonly setsVariables?: boolean;
  /** Its operands are joined, and read as a line of shell. */
  readonly joins?: boolean;
  /** It adds words from its input. */
  readonly appends?: boolean;
  /** The command runs in the same shell, so its `cd` lasts. */
  readonly inShell?: boolean;
  /** With one of these options nothing is run. */
  readonly idle?: string;
  readonly untold?: true | string;
}

export const WRAPPERS: Readonly<Record<string, Wrapper>> = {
  env: {
    options: { text: "-u -a --unset --argv0", folder: "-C --chdir", script: "-S --split-string", untold: "-P" },
    setsVariables: true,
    untold: "-S --split-string",
  },
  sudo: {
    options: {
      text: "-u -g -p -C -r -t -T -U --user --group --prompt --close-from --role --type --command-timeout --other-user",
      folder: "-D --chdir",
      untold: "-R -h --chroot --host",
    },
    setsVariables: true,
    untold: "-i -s -e --login --shell --edit",
  },
  doas: { options: { text: "-u -C" } },
  su: { options: { text: "-s -g -G --shell --group", script: "-c --command" }, skips: 1, untold: true },
  timeout: { options: { text: "-s -k --signal --kill-after" }, skips: 1 },
  nice: { options: { text: "-n --adjustment" } },
  ionice: { options: { text: "-c -n --class --classdata" } },
  stdbuf: { options: { text: "-i -o -e --input --output --error" } },
  time: { options: { text: "-f --format", write: "-o --output" } },
  nohup: { options: {} },
  setsid: { options: {} },
  busybox: { options: {} },
  taskset: { options: {}, skips: 1 },
  chroot: { options: {}, skips: 1, untold: true },
  flock: { options: { text: "-w -E --timeout", script: "-c --command" }, skips: 1, untold: true },
  strace: { options: { text: "-e -p -s -u -E", write: "-o --output" } },
  exec: { options: { text: "-a" } },
  command: { options: {}, inShell: true, idle: "-v -V" },
  builtin: { options: {}, inShell: true },
  eval: { options: {}, joins: true, inShell: true, untold: true },
  trap: { options: {}, joins: true, untold: true },
  watch: { options: { text: "-n --interval" }, joins: true },
  xargs: {
    options: {
      text: "-I -J -L -n -P -s -d -E --max-args --max-procs --max-chars --delimiter",
      attached: "-i -l -e --replace --max-lines --eof",
      read: "-a --arg-file",
    },
    appends: true,
  },
};

export const SHELLS = new Set(["sh", "bash", "dash", "ash", "ksh", "zsh"]);

/** Their `NAME=value` operands stay set for the rest of the line. */
export const DECLARERS = new Set(["export", "declare", "typeset", "local", "readonly"]);

/** These set variables, or change what later words mean, in ways that the line doesn't show. */
export const SHELL_CHANGERS = new Set(
  "alias read mapfile readarray getopts let hash enable shopt unset popd parallel fish csh tcsh pwsh powershell cmd".split(
    " ",
  ),
);
