import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { checkConfig, readChecklist } from "./checklist";
import { draftFix, reportOnLive } from "./drill-policy";
import { addOwnDrill, listOwnDrills, removeOwnDrill } from "./own-drills";
import { listLatestRuns, listRuns, recordPublished, runDueDrills, runNow } from "./runs";

export const drills: Feature = {
  routes: [
    route("GET /api/v1/drills", listLatestRuns),
    route("GET /api/v1/drills/{environment}/{agent}", reportOnLive),
    route("GET /api/v1/drills/{environment}/{agent}/runs", listRuns),
    route("POST /api/v1/drills/{environment}/{agent}/runs", runNow),
    route("POST /api/v1/drills/{environment}/{agent}/fixes", draftFix),
    route("GET /api/v1/checklists/{environment}/{agent}", readChecklist),
    route("PUT /api/v1/checklists/{environment}/{agent}/config", checkConfig),
    route("GET /api/v1/own-drills", listOwnDrills),
    route("POST /api/v1/own-drills", addOwnDrill),
    route("DELETE /api/v1/own-drills/{id}", removeOwnDrill),
  ],
  jobs: { "drills.record": recordPublished },
  chores: [{ name: "drills", everySeconds: 600, run: runDueDrills }],
};
