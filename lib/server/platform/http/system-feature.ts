import type { Feature } from "@/lib/server/platform/feature";
import { streamChanges } from "./change-stream";
import { openApiDocument } from "./openapi";
import { Problem } from "./problem";
import { route } from "./route";

let document: object | undefined;

export const system: Feature = {
  routes: [
    route("GET /healthz", async () => ({ status: "ok" as const })),
    route("GET /readyz", async ({ sql, draining }) => {
      if (draining.aborted) throw new Problem("unavailable", "This server is shutting down.");
      await sql("SELECT 1");
      return { status: "ok" as const };
    }),
    route("GET /api/v1/openapi.json", async ({ publicUrl }) => {
      document ??= openApiDocument(publicUrl);
      return { ...document };
    }),
    route("GET /api/v1/changes", streamChanges),
  ],
};
