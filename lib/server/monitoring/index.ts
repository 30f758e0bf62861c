import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { listRestrictions } from "./controls/list-restrictions";
import { setLevel } from "./controls/set-level";
import { takeLease } from "./limits/leases";

export const monitoring: Feature = {
  routes: [
    route("GET /api/v1/controls", listRestrictions),
    route("PUT /api/v1/controls", setLevel),
    route("POST /api/v1/leases", takeLease),
  ],
};
