import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Feature } from "@/lib/server/platform/feature";
import { respond } from "@/lib/server/platform/http/respond";
import { route } from "@/lib/server/platform/http/route";
import { forgetRuntimes, reportRuntime } from "./presence";
import { listRuntimes } from "./read-runtimes";
import { serveBundle } from "./serve-bundle";

export const runtimes: Feature = {
  routes: [
    route("GET /api/v1/bundle", serveBundle),
    route("PUT /api/v1/runtimes/{id}", reportRuntime),
    route("GET /api/v1/runtimes", listRuntimes),
    route("GET /api/v1/runtime/gatehouse-runtime.tgz", async ({ packageRoot }, { http }) =>
      respond(http, 200, await readFile(join(packageRoot, "dist/gatehouse-runtime.tgz")), {
        "content-type": "application/gzip",
      }),
    ),
  ],
  chores: [{ name: "forget runtimes", everySeconds: 3600, run: forgetRuntimes }],
};
