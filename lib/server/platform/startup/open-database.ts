import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ensurePostgres } from "@/lib/server/platform/postgres/binaries";
import { type Cluster, startCluster } from "@/lib/server/platform/postgres/cluster";
import { clusterMajor } from "@/lib/server/platform/postgres/cluster-folder";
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
