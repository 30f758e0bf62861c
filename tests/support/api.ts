import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { openControlPlane } from "@/lib/server/control-plane";
import { createLogger } from "@/lib/server/platform/log";
import { actors } from "./actors";
import { createDatabase } from "./database";

export const SECRET = "a test secret that is long enough to be accepted";
export const ADMIN_KEY = "a-test-admin-key-of-more-than-32-characters";

/** The real API in this process, on a real PostgreSQL. Given another's `database`, it is a replica or a restart. */
export async function startApi({ database = undefined, port = 0 } = {}) {
  const ownDatabase = database ? undefined : await createDatabase();
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const plane = await openControlPlane({
    databaseUrl: (database ?? ownDatabase).url,
    secret: SECRET,
    publicUrl: url,
    localUrl: url,
    adminKey: ADMIN_KEY,
    packageRoot: resolve(import.meta.dirname, "../.."),
    dataFolder: "/var/lib/gatehouse-under-test",
    log: createLogger({ level: "error", format: "text" }),
  });
  server.on("request", plane.listener);

  let stopping;
  /** Stops serving, and keeps the database. */
  const stop = () => {
    stopping ??= (async () => {
      plane.drain();
      server.close();
      server.closeAllConnections();
      await plane.close();
    })();
    return stopping;
  };

  return {
    ...actors(url, ADMIN_KEY),
    url,
    port: server.address().port,
    database: database ?? ownDatabase,
    plane,
    services: plane.services,
    stop,
    close: () => stop().then(() => ownDatabase?.drop()),
  };
}

/** One API for a whole test file. The object is filled in before the first test. */
export function useApi() {
  const api = {};
  beforeAll(async () => void Object.assign(api, await startApi()));
  afterAll(() => api.close?.());
  return api;
}

export function newRequestId() {
  return `request-${randomUUID()}`;
}
