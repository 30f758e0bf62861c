import type { Received } from "@/lib/contracts";
import { idParams } from "@/lib/contracts/common";
import type { Prisma } from "@/lib/server/platform/generated/client";
import { found, validated } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { pageOf } from "@/lib/server/platform/page";
import type { Services } from "@/lib/server/services";
import { OPEN_STATUSES, presentApproval } from "./approval-record";

function withStatus(status: Received<"GET /api/v1/approvals", "query">["status"]): Prisma.ApprovalWhereInput {
  const now = new Date();
  if (status === "closed") return { NOT: withStatus("pending") };
  if (status === "expired") return { OR: [{ status }, { status: { in: OPEN_STATUSES }, expiresAt: { lte: now } }] };
  return status && OPEN_STATUSES.includes(status) ? { status, expiresAt: { gt: now } } : { status };
}

export const listApprovals: Handler<"GET /api/v1/approvals"> = async ({ db, vault }, { query }) => {
  const rows = await db.approval.findMany({
    where: { ...withStatus(query.status), agent: query.agent, requestId: query.request_id },
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    ...(query.after && { cursor: validated(idParams, { id: query.after }, "cursor"), skip: 1 }),
    take: query.limit + 1,
  });
  return pageOf(
    rows,
    query.limit,
    (row) => presentApproval(vault, row),
    (row) => row.id,
  );
};

export const readApproval: Handler<"GET /api/v1/approvals/{id}"> = async ({ db, vault }, { params }) =>
  presentApproval(vault, found(await db.approval.findUnique({ where: params }), "such approval request"));

export async function countPending({ db }: Services) {
  const count = (tier: string) => db.approval.count({ where: { ...withStatus("pending"), tier } });
  return { medium: await count("medium"), high: await count("high") };
}
