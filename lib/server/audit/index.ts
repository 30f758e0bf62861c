import type { Feature } from "@/lib/server/platform/feature";
import { found } from "@/lib/server/platform/http/problem";
import { route } from "@/lib/server/platform/http/route";
import { sealLog } from "./checkpoints";
import { readCompleteness } from "./completeness";
import { exportLog } from "./export-log";
import { followFeed } from "./feed";
import { ingestEvents } from "./ingest-events";
import { ingestTraces } from "./otlp/ingest-traces";
import { pairCalls } from "./pair-calls";
import { listRequests, readRequest } from "./requests";
import { expireOldMonths, readStatus, setRetention } from "./retention";
import { searchEvents } from "./search";
import { verifyLog } from "./verify-log";

export const audit: Feature = {
  routes: [
    route("POST /api/v1/events", ingestEvents),
    route("POST /v1/traces", ingestTraces),
    route("GET /api/v1/events", searchEvents),
    route("GET /api/v1/requests", listRequests),
    route("GET /api/v1/requests/{request_id}", readRequest),
    route("GET /api/v1/audit/feed", followFeed),
    route("GET /api/v1/audit/export", exportLog),
    route("GET /api/v1/audit/checkpoint", async (services) =>
      found((await sealLog(services)).signed, "sound checkpoint"),
    ),
    route("POST /api/v1/audit/verification", verifyLog),
    route("GET /api/v1/audit/completeness", readCompleteness),
    route("GET /api/v1/audit/status", readStatus),
    route("PUT /api/v1/audit/retention", setRetention),
  ],
  chores: [
    { name: "seal the log", everySeconds: 30, run: async (services) => void (await sealLog(services)) },
    { name: "pair calls", everySeconds: 30, run: (services) => pairCalls(services) },
    { name: "expire old events", everySeconds: 3600, run: expireOldMonths },
  ],
};
