import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { listAlerts, updateAlert } from "./alerts/handle-alerts";
import { listRestrictions } from "./controls/list-restrictions";
import { setLevel } from "./controls/set-level";
import { previewBreaker } from "./dashboards/preview-breaker";
import { readDashboard } from "./dashboards/read-dashboard";
import { takeLease } from "./limits/leases";
import { serveMetrics } from "./prometheus";
import { pruneRecent, pruneRollups } from "./rollups/prune";
import { watch } from "./watch";

export const monitoring: Feature = {
  routes: [
    route("GET /api/v1/controls", listRestrictions),
    route("PUT /api/v1/controls", setLevel),
    route("GET /api/v1/alerts", listAlerts),
    route("PATCH /api/v1/alerts/{id}", updateAlert),
    route("GET /api/v1/monitoring", readDashboard),
    route("POST /api/v1/monitoring/preview", previewBreaker),
    route("POST /api/v1/leases", takeLease),
    route("GET /metrics", serveMetrics),
  ],
  chores: [
    { name: "watch agents", everySeconds: 0.5, run: watch },
    { name: "prune recent counts", everySeconds: 60, run: pruneRecent },
    { name: "prune rollups", everySeconds: 3600, run: pruneRollups },
  ],
};
