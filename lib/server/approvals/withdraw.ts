import { requireAgent } from "@/lib/server/access/admit";
import type { Handler } from "@/lib/server/platform/http/route";
import { closeUnused, LIGHT, lockTask, OPEN_STATUSES } from "./approval-record";

export const withdraw: Handler<"POST /api/v1/approvals/withdraw"> = ({ change }, { key, body }) => {
  requireAgent(key, body.agent);
  const task = { environment: key.environment, agent: body.agent, requestId: body.request_id };
  return change(async (change) => {
    await lockTask(change, task);
    const rows = await change.tx.approval.findMany({
      where: { ...task, taskId: body.task_id, status: { in: OPEN_STATUSES }, expiresAt: { gt: new Date() } },
      ...LIGHT,
    });
    for (const row of rows) await closeUnused(change, row, "withdrawn", "The task was cancelled.");
    return { withdrawn: rows.length };
  });
};
