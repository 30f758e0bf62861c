import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { type ConsoleMode, openConsole } from "@/lib/server/platform/console/pages";
import { withPages } from "@/lib/server/platform/http/with-pages";
import { createLogger } from "@/lib/server/platform/log";
import { migrate } from "@/lib/server/platform/migrate";
import { OperatorError } from "@/lib/server/platform/operator-error";
import { logFile } from "@/lib/server/platform/postgres/cluster";
import type { Settings } from "@/lib/server/platform/settings";
import { listen } from "./http-server";
import { clusterFolder, openDatabase } from "./open-database";
import { secretFor } from "./secret";

const shutdownLimitMs = 20_000;

/** Runs the server until it is asked to stop. */
export async function serve(settings: Settings, packageRoot: string, mode: ConsoleMode): Promise<void> {
  // Left alone, V8 lets the heap reach four times what is live before it collects.
  setFlagsFromString("--heap-growing-percent=40");
  const log = createLogger(settings.log);
  const http = await listen(settings.host, settings.port);
  const { localUrl } = http;
  const { adminKey, singleSignOn, trustedProxies } = settings;
  const dataFolder = settings.databaseUrl ? undefined : settings.dataFolder;
  const publicUrl = settings.publicUrl ?? http.browserUrl;

  // PostgreSQL starts while the rest of the code loads.
  const [database, { openControlPlane }] = await Promise.all([
    openDatabase(settings, console.log),
    import("@/lib/server/control-plane"),
  ]);
  try {
    const databaseUrl = database.url;
    const applied = await migrate(databaseUrl, join(packageRoot, "prisma/migrations"));
    if (applied.length > 0) log.debug({ migrations: applied }, "Migrated the database");
    const secret = await secretFor(databaseUrl, settings);

    const [plane, pages] = await Promise.all([
      openControlPlane({
        databaseUrl,
        secret,
        publicUrl,
        adminKey,
        singleSignOn,
        trustedProxies,
        packageRoot,
        dataFolder,
        localUrl,
        log,
      }),
      openConsole({ mode, packageRoot, publicUrl, secret, http, log }).catch((error: Error) => error),
    ]);
    if (pages instanceof Error) {
      // Or every background task would report the database going, and bury the cause.
      await plane.close();
      throw pages;
    }
    http.serve(withPages(plane.services, plane.listener, pages));

    const stopAsked = stopSignal();
    announce(publicUrl, localUrl, await plane.setupLink(), Boolean(settings.publicUrl));
    const databaseDied = await Promise.race([stopAsked.then(() => false), database.exited.then(() => true)]);
    if (databaseDied) throw new OperatorError(`PostgreSQL stopped. See ${logFile(clusterFolder(settings))}.`);

    setTimeout(() => process.exit(1), shutdownLimitMs).unref();
    plane.drain();
    await http.close();
    await plane.close();
  } finally {
    await database.stop();
  }
}

/** Ctrl-C arrives twice, from the terminal and from npm, so a repeat must not cut the shutdown short. */
function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, resolve);
  });
}

function announce(publicUrl: string, localUrl: string, setupLink: string | undefined, proxied: boolean): void {
  const invitation = setupLink ? `\nCreate the first admin with this link, which works once:\n\n  ${setupLink}\n` : "";
  console.log(`\nGatehouse is ready at ${publicUrl}${proxied ? ` (listening on ${localUrl})` : ""}\n${invitation}`);
}
