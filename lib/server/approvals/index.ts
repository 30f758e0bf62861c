import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { answerApproval } from "./answer-approval";
import { listApprovals, readApproval } from "./read-approvals";
import { listLowRisk } from "./read-low-risk";
import { withdraw } from "./withdraw";

export const approvals: Feature = {
  routes: [
    route("GET /api/v1/approvals", listApprovals),
    route("GET /api/v1/approvals/low-risk", listLowRisk),
    route("POST /api/v1/approvals/withdraw", withdraw),
    route("GET /api/v1/approvals/{id}", readApproval),
    route("POST /api/v1/approvals/{id}/decision", answerApproval),
  ],
};
