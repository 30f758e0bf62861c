import { setTimeout as sleep } from "node:timers/promises";
import { run, type Task, Logger as WorkerLogger } from "graphile-worker";
import type pg from "pg";
import type { Services } from "@/lib/server/services";
import { inTransaction, openPool } from "./database";
import type { Chore, Feature } from "./feature";

/** Starts the features' jobs and chores. The function that it gives waits for those under way. */
export async function startBackground(services: Services, features: Feature[]): Promise<() => Promise<void>> {
  const jobs = features.flatMap((feature) => Object.entries(feature.jobs ?? {}));
  const tasks = jobs.map(([name, work]): [string, Task] => [name, (payload) => work(services, payload)]);
  const worker = await run({
    pgPool: services.pool,
    concurrency: 4,
    noHandleSignals: true,
    parsedCronItems: [],
    taskList: Object.fromEntries(tasks),
    logger: new WorkerLogger(() => (_level, message) => services.log.debug(message)),
  });
  const chores = features.flatMap((feature) => feature.chores ?? []);
  // A chore holds a connection for its lock while it works. Taken from the common pool, they would leave it none to work with.
  const locks = openPool(services.databaseUrl, chores.length, services.log);
  const running = chores.map((chore) => repeat(services, locks, chore));
  return async () => {
    await Promise.all([worker.stop(), ...running]).finally(() => locks.end());
  };
}

async function repeat(services: Services, locks: pg.Pool, chore: Chore): Promise<void> {
  const { log, draining } = services;
  while (!draining.aborted) {
    await inTransaction(locks, async (sql) => {
      const [turn] = await sql<{ mine: boolean }>("SELECT pg_try_advisory_xact_lock(hashtextextended($1, 0)) AS mine", [
        `chore ${chore.name}`,
      ]);
      if (turn?.mine) await chore.run(services);
    }).catch((err) => log.warn({ err, chore: chore.name }, "A background task failed, and will run again"));
    await sleep(chore.everySeconds * 1000, undefined, { signal: draining }).catch(() => {});
  }
}
