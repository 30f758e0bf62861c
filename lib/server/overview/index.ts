import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { readOverview } from "./read-overview";
import { goRogue, runSamples } from "./samples";

export const overview: Feature = {
  routes: [
    route("GET /api/v1/overview", readOverview),
    route("POST /api/v1/samples", runSamples),
    route("POST /api/v1/samples/rogue", goRogue),
  ],
};
