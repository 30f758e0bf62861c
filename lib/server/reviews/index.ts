import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { listWaiting, settleRollback } from "./carry-out-rollbacks";
import { decideReview } from "./decide-review";
import { openReviews } from "./open-reviews";
import { listReviews, readReview } from "./read-reviews";
import { askForOne, listOfRequest } from "./rollbacks";

export const reviews: Feature = {
  routes: [
    route("GET /api/v1/reviews", listReviews),
    route("GET /api/v1/reviews/{id}", (services, { person, params }) => readReview(services, person, params.id)),
    route("POST /api/v1/reviews/{id}/decision", decideReview),
    route("GET /api/v1/requests/{request_id}/rollbacks", listOfRequest),
    route("POST /api/v1/requests/{request_id}/rollbacks", askForOne),
    route("GET /api/v1/rollbacks", listWaiting),
    route("POST /api/v1/rollbacks/{id}/outcome", settleRollback),
  ],
  chores: [{ name: "open reviews", everySeconds: 1, run: openReviews }],
};
