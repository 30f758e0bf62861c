import { requireAgent } from "@/lib/server/access/admit";
import type { Handler } from "@/lib/server/platform/http/route";
import { approvalEvent, moveApproval, OPEN_STATUSES } from "./approval-record";

export const withdraw: Handler<"POST /api/v1/approvals/withdraw"> = ({ change }, { key, body }) => {
  requireAgent(key, body.agent);
  return change(async (change) => {
    const rows = await change.tx.approval.findMany({
      where: {
        environment: key.environment,
        agent: body.agent,
        requestId: body.request_id,
        status: { in: OPEN_STATUSES },
      },
    });
    let withdrawn = 0;
    for (const row of rows) {
      if (body.task_id && approvalEvent(row).task_id !== body.task_id) continue;
      const moved = await moveApproval(change, row, "withdrawn");
      if (!moved) continue;
      change.record(approvalEvent(moved));
      withdrawn++;
    }
    return { withdrawn };
  });
};
