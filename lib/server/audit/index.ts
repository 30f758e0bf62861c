import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { followFeed } from "./feed";
import { ingestEvents } from "./ingest-events";
import { listRequests, readRequest } from "./requests";

export const audit: Feature = {
  routes: [
    route("POST /api/v1/events", ingestEvents),
    route("GET /api/v1/requests", listRequests),
    route("GET /api/v1/requests/{request_id}", readRequest),
    route("GET /api/v1/audit/feed", followFeed),
  ],
};
