import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { answerApproval } from "./answer-approval";
import { listApprovals, readApproval } from "./read-approvals";

export const approvals: Feature = {
  routes: [
    route("GET /api/v1/approvals", listApprovals),
    route("GET /api/v1/approvals/{id}", readApproval),
    route("POST /api/v1/approvals/{id}/decision", answerApproval),
  ],
};
