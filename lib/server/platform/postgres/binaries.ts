import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { OperatorError } from "@/lib/server/platform/operator-error";
import { condaPrefix, installProgram, pathFolders } from "@/lib/server/platform/startup/install-program";

const oldestSupportedMajor = 14;
const majorToInstall = 17;

interface Wanted {
  setting?: string;
  major?: number;
}

/** As `findPostgres`, but installs PostgreSQL when the machine has none that suits. */
export async function ensurePostgres({ setting, major }: Wanted): Promise<string> {
  const present = findPostgres({ setting, major });
  if (present) return present;

  const label = major ? `PostgreSQL ${major}, the version that made this data,` : "PostgreSQL";
  await installProgram({
    label,
    conda: `postgresql=${major ?? majorToInstall}`,
    apt: major ? `postgresql-${major}` : "postgresql",
    brew: `postgresql@${major ?? majorToInstall}`,
  });
  const installed = findPostgres({ major });
  if (installed) return installed;
  throw new OperatorError(`${label} was not found. Set GATEHOUSE_POSTGRES_BIN to the folder of its programs.`);
}

/** The folder that holds `postgres`, `initdb` and `pg_dump`: of exactly `major` if given, else of any supported version. */
export function findPostgres({ setting, major }: Wanted): string | undefined {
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
    ...pathFolders(),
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
