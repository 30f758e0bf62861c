import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline/promises";
import { OperatorError } from "@/lib/server/platform/operator-error";

/** A program, and its package's name with each package manager that has it. */
export interface Program {
  label: string;
  conda?: string;
  apt?: string;
  brew?: string;
}

/** Where conda or micromamba put the programs that Gatehouse asks them for. */
export const condaPrefix = join(homedir(), ".local/share/gatehouse-tools");

export const pathFolders = () => (process.env.PATH ?? "").split(delimiter).filter(Boolean);

export function findOnPath(...names: string[]): string | undefined {
  return names.flatMap((name) => pathFolders().map((folder) => join(folder, name))).find(existsSync);
}

/** Installs with the first package manager at hand that succeeds. Says what it runs, and asks first on a terminal. */
export async function installProgram(program: Program): Promise<void> {
  for (const commands of waysToInstall(program)) {
    console.error(`${program.label} is not installed. Installing it with: ${commands.at(-1)?.join(" ")}`);
    if (process.stdin.isTTY && !(await confirmed())) break;
    if (commands.every(succeeds)) return;
  }
  throw new OperatorError(`${program.label} is needed and was not installed. Install it, then try again.`);
}

// conda comes first: it needs no root and starts no system service.
function waysToInstall({ conda, apt, brew }: Program): string[][][] {
  const ways: string[][][] = [];
  const mamba = findOnPath("micromamba", "mamba", "conda");
  if (conda && mamba) {
    const action = existsSync(join(condaPrefix, "conda-meta")) ? "install" : "create";
    ways.push([[mamba, action, "-qy", "-p", condaPrefix, "--override-channels", "-c", "conda-forge", conda]]);
  }
  const isRoot = process.getuid?.() === 0;
  if (apt && findOnPath("apt-get") && (isRoot || findOnPath("sudo"))) {
    const sudo = isRoot ? [] : ["sudo", ...(process.stdin.isTTY ? [] : ["-n"])];
    const aptGet = [...sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"];
    ways.push([
      [...aptGet, "update"],
      [...aptGet, "install", "-y", "--no-install-recommends", apt],
    ]);
  }
  if (brew && findOnPath("brew")) ways.push([["brew", "install", brew]]);
  return ways;
}

function succeeds([program = "", ...args]: string[]): boolean {
  return spawnSync(program, args, { stdio: ["inherit", process.stderr, "inherit"] }).status === 0;
}

async function confirmed(): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const answer = await terminal.question("Go ahead? [Y/n] ");
  terminal.close();
  return /^(y|yes|)$/i.test(answer.trim());
}
