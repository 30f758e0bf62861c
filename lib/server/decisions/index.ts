import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { decideAndWait } from "./decide-call";

export const decisions: Feature = { routes: [route("POST /api/v1/decide", decideAndWait)] };
