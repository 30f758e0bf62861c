import { justificationFault } from "@/lib/contracts/justification";
import { found, Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { approvalEvent, moveApproval, presentApproval, statusOf } from "./approval-record";

export const answerApproval: Handler<"POST /api/v1/approvals/{id}/decision"> = (
  { change, vault },
  { person, params, body },
) =>
  change(async (change) => {
    await change.tx.$executeRaw`SELECT FROM approvals WHERE id = ${params.id}::uuid FOR UPDATE`;
    const row = found(await change.tx.approval.findUnique({ where: params }), "such approval request");
    if (statusOf(row) !== "pending") throw new Problem("conflict", `This request is ${statusOf(row)} already.`);
    const { decision, justification } = body;
    const fault = decision === "approve" && row.tier === "high" && justificationFault(justification);
    if (fault) throw new Problem("justification_required", fault);

    const answer = { decidedBy: person.email, decidedAt: new Date(), justification: justification || null };
    const answered = found(
      await moveApproval(change, row, decision === "approve" ? "approved" : "rejected", answer),
      "such approval request",
    );
    change.record(approvalEvent(answered, { actor: person.email, text: justification }));
    return presentApproval(vault, answered);
  });
