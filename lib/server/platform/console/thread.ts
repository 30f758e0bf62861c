import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import next from "next";

export interface ThreadOptions {
  dev: boolean;
  packageRoot: string;
  browserUrl: string;
}

const { dev, packageRoot, browserUrl }: ThreadOptions = workerData;
const ASSETS = "/_next/static";

/** Next would compress each file again for each request, and only with gzip. */
function builtAssets() {
  const files = serveStatic({
    root: join(packageRoot, ".next/static"),
    rewriteRequestPath: (path) => path.slice(ASSETS.length),
    precompressed: true,
    onFound(_path, context) {
      context.header("cache-control", "public, max-age=31536000, immutable");
      context.header("x-content-type-options", "nosniff");
    },
  });
  return getRequestListener(new Hono().use(files).fetch, { overrideGlobalObjects: false });
}

// Only the main thread calls, and it must never find a kept connection just closed.
const server = createServer({ keepAliveTimeout: 0 });
const { hostname, port } = new URL(browserUrl);
const app = next({ dev, dir: packageRoot, hostname, port: Number(port || 80), httpServer: server });
await app.prepare();

const pages = app.getRequestHandler();
const assets = dev ? pages : builtAssets();
server.on("request", (request, response) =>
  (request.url?.startsWith(`${ASSETS}/`) ? assets : pages)(request, response).catch((error) => response.destroy(error)),
);
await once(server.listen(0, "127.0.0.1"), "listening");
parentPort?.postMessage(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
