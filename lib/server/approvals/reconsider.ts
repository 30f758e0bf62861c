import { type JudgedCall, judgeCall } from "@/lib/server/decisions/judge-call";
import type { Change } from "@/lib/server/platform/change";
import type { Services } from "@/lib/server/services";
import {
  approvalEvent,
  changeApproval,
  closeUnused,
  digestOf,
  effectiveRequest,
  isOpen,
  type Row,
  type SealedCall,
  statusOf,
  superseded,
  updateApproval,
} from "./approval-record";
import { asksMore, differ, requirementsOf } from "./requirements";

export function isOutdated(row: Row, judged: JudgedCall): boolean {
  return judged.decision.outcome === "deny" || differ(requirementsOf(judged, row), row);
}

/** Brings an open request in line with how its call is judged now. */
export async function reconsider(change: Change, row: Row, judged: JudgedCall): Promise<Row> {
  if (!isOutdated(row, judged)) return row;
  const { outcome, reason } = judged.decision;
  if (outcome === "deny") return closeUnused(change, row, "void", `The call is now denied. ${reason}`);

  const requirements = requirementsOf(judged, row);
  if (!asksMore(requirements, row)) return updateApproval(change, row, requirements);
  const why = "The call now needs more from its approvers.";
  if (row.status === "approved") return closeUnused(change, row, "void", why);
  const raised = await updateApproval(change, row, { ...requirements, answers: superseded(row) });
  change.record(approvalEvent(raised, { status: "raised", reason: why }));
  return raised;
}

/** Judges a request's call again, with the facts that it was asked with. Gives the request as it then stands. */
export async function judgeAgain(services: Services, row: Row, call: SealedCall): Promise<Row> {
  const judged = await judgeCall(services, row.environment, effectiveRequest(call));
  if (!isOutdated(row, judged)) return row;
  return changeApproval(services, row, async (change, current) =>
    isOpen(statusOf(current)) && digestOf(current) === digestOf(row) ? reconsider(change, current, judged) : current,
  );
}
