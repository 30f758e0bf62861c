import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { listRestrictions } from "./controls/list-restrictions";
import { setLevel } from "./controls/set-level";

export const monitoring: Feature = {
  routes: [route("GET /api/v1/controls", listRestrictions), route("PUT /api/v1/controls", setLevel)],
};
