import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { markHit } from "./mark-hit";
import { listFilteredAgents, reviewFilters } from "./review-filters";

export const filters: Feature = {
  routes: [
    route("GET /api/v1/filters", listFilteredAgents),
    route("GET /api/v1/filters/{environment}/{agent}", reviewFilters),
    route("PUT /api/v1/filters/hits/{id}", markHit),
  ],
};
