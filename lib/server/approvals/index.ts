import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { answerApproval, answerSeveral, previewAnswer } from "./answer-approval";
import { listPasskeys, registerPasskey, removePasskey, startRegistration } from "./passkeys";
import { listApprovals, readApproval } from "./read-approvals";
import { readBackground } from "./read-background";
import { readFatigue } from "./read-fatigue";
import { listLowRisk } from "./read-low-risk";
import { keepDeadlines, voidDenied } from "./sweep";
import { withdraw } from "./withdraw";

export const approvals: Feature = {
  routes: [
    route("GET /api/v1/approvals", listApprovals),
    route("GET /api/v1/approvals/low-risk", listLowRisk),
    route("GET /api/v1/approvals/fatigue", readFatigue),
    route("POST /api/v1/approvals/withdraw", withdraw),
    route("POST /api/v1/approvals/decisions", answerSeveral),
    route("GET /api/v1/approvals/{id}", readApproval),
    route("GET /api/v1/approvals/{id}/background", readBackground),
    route("POST /api/v1/approvals/{id}/preview", previewAnswer),
    route("POST /api/v1/approvals/{id}/decision", answerApproval),
    route("GET /api/v1/me/passkeys", listPasskeys),
    route("POST /api/v1/me/passkeys/options", startRegistration),
    route("POST /api/v1/me/passkeys", registerPasskey),
    route("DELETE /api/v1/me/passkeys/{id}", removePasskey),
  ],
  chores: [
    {
      name: "approvals",
      everySeconds: 1,
      run: (services) => keepDeadlines(services).then(() => voidDenied(services)),
    },
  ],
};
