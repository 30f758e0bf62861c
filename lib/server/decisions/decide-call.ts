import type { DecideAnswer, DecideRequest } from "@/lib/contracts/decisions";
import { requireAgent } from "@/lib/server/access/admit";
import { askOrRedeem } from "@/lib/server/approvals/ask-or-redeem";
import { type Handler, requestSignal } from "@/lib/server/platform/http/route";
import { longPoll } from "@/lib/server/platform/long-poll";
import type { Services } from "@/lib/server/services";
import { judgeCall } from "./judge-call";

export async function decideCall(
  services: Services,
  environment: string,
  request: DecideRequest,
): Promise<DecideAnswer> {
  const judged = await judgeCall(services, environment, request);
  if (judged.decision.outcome === "approval") return askOrRedeem(services, judged);
  await services.audit.append([judged.event]);
  return judged.decision;
}

export const decideAndWait: Handler<"POST /api/v1/decide"> = async (services, { key, body, http }) => {
  requireAgent(key, body.agent);
  if (!body.wait) return decideCall(services, key.environment, body);

  let waitingFor: string | undefined;
  return longPoll(services.bus, {
    topics: ["approvals", "agents", "controls", "access"],
    concerns: (subject) => waitingFor === undefined || subject === waitingFor,
    seconds: body.wait,
    signal: requestSignal(services, http),
    async read() {
      await services.authenticate(http.env.incoming);
      const answer = await decideCall(services, key.environment, body);
      waitingFor = answer.approval_id;
      return answer;
    },
    isFinal: (answer) => answer.outcome !== "approval",
  });
};
