import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { OperatorError } from "@/lib/server/platform/operator-error";
import { ensurePostgres } from "@/lib/server/platform/postgres/binaries";
import { type Cluster, ClusterInUse, startCluster } from "@/lib/server/platform/postgres/cluster";
import { clusterMajor, clusterUrl, readLockFile } from "@/lib/server/platform/postgres/cluster-folder";
import type { Settings } from "@/lib/server/platform/settings";

export const clusterFolder = ({ dataFolder }: Settings) => join(dataFolder, "postgres");

/** The database that DATABASE_URL names, or else the private one in the data folder, started. */
export async function openDatabase(settings: Settings, progress: (step: string) => void): Promise<Cluster> {
  if (settings.databaseUrl) return { url: settings.databaseUrl, exited: new Promise(() => {}), stop: async () => {} };

  const folder = clusterFolder(settings);
  mkdirSync(settings.dataFolder, { recursive: true, mode: 0o700 });
  const major = clusterMajor(folder);
  const bin = await ensurePostgres({ setting: settings.postgresBin, major });
  if (!major) progress(`Creating the database in ${settings.dataFolder}…`);
  return startCluster({ folder, bin });
}

/** For a command that works on an existing database, whether or not a server is running on it. */
export async function joinDatabase(settings: Settings): Promise<Pick<Cluster, "url" | "stop">> {
  const folder = clusterFolder(settings);
  if (!settings.databaseUrl && !clusterMajor(folder)) {
    throw new OperatorError(`There is no database in ${settings.dataFolder}. Set GATEHOUSE_DATA or DATABASE_URL.`);
  }
  return openDatabase(settings, console.log).catch((error) => {
    if (!(error instanceof ClusterInUse)) throw error;
    return { url: clusterUrl(folder, readLockFile(folder).socketFolder ?? ""), async stop() {} };
  });
}
