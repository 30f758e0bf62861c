import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { describeAuthzen, evaluateMany, evaluateOne } from "./authzen";
import { decideAndWait, decideBatch } from "./decide-call";

export const decisions: Feature = {
  routes: [
    route("POST /api/v1/decide", decideAndWait),
    route("POST /api/v1/decide/batch", decideBatch),
    route("POST /access/v1/evaluation", evaluateOne),
    route("POST /access/v1/evaluations", evaluateMany),
    route("GET /.well-known/authzen-configuration", describeAuthzen),
  ],
};
