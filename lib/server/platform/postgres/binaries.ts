import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { OperatorError } from "@/lib/server/platform/operator-error";

export const oldestSupportedMajor = 14;

/** Where conda or micromamba put the programs that Gatehouse asks them for. */
export const condaPrefix = join(homedir(), ".local/share/gatehouse-tools");

/** The folder that holds `postgres`, `initdb` and `pg_dump`: of exactly `major` if given, else of any supported version. */
export function findPostgres({ setting, major }: { setting?: string; major?: number } = {}): string | undefined {
  const suits = (folder: string) => {
    const found = majorVersion(folder);
    return major ? found === major : found >= oldestSupportedMajor;
  };
  if (setting && !suits(setting)) {
    const wanted = major ?? `${oldestSupportedMajor} or later`;
    throw new OperatorError(`GATEHOUSE_POSTGRES_BIN (${setting}) does not hold the programs of PostgreSQL ${wanted}.`);
  }
  const folder = setting ?? usualFolders().find(suits);
  return folder && dirname(realpathSync(join(folder, "postgres")));
}

function usualFolders(): string[] {
  return [
    ...(process.env.PATH ?? "").split(delimiter).filter(Boolean),
    ...versionedFolders("/usr/lib/postgresql", /^\d+$/),
    ...versionedFolders("/usr", /^pgsql-\d+$/),
    ...versionedFolders("/opt/homebrew/opt", /^postgresql@\d+$/),
    ...versionedFolders("/usr/local/opt", /^postgresql@\d+$/),
    join(condaPrefix, "bin"),
  ];
}

function versionedFolders(parent: string, pattern: RegExp): string[] {
  const names = existsSync(parent) ? readdirSync(parent).filter((name) => pattern.test(name)) : [];
  return names.sort((a, b) => b.localeCompare(a, "en", { numeric: true })).map((name) => join(parent, name, "bin"));
}

function majorVersion(folder: string): number {
  const program = join(folder, "postgres");
  return existsSync(program) ? Number(/\d+/.exec(execFileSync(program, ["--version"], { encoding: "utf8" }))) : 0;
}
