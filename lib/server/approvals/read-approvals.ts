import type { Received } from "@/lib/contracts";
import { idParams } from "@/lib/contracts/common";
import type { PersonPrincipal } from "@/lib/server/access/principal";
import type { Prisma } from "@/lib/server/platform/generated/client";
import { found, Problem, validated } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { pageOf } from "@/lib/server/platform/page";
import type { Services } from "@/lib/server/services";
import { isOpen, OPEN_STATUSES, unseal } from "./approval-record";
import { presentApproval, resultsOf } from "./present-approval";
import { visibleTo, whyCannotAnswer } from "./requirements";

function withStatus(status: Received<"GET /api/v1/approvals", "query">["status"]): Prisma.ApprovalWhereInput {
  const now = new Date();
  if (status === "closed") return { NOT: withStatus("pending") };
  if (status === "expired") return { OR: [{ status }, { status: { in: OPEN_STATUSES }, expiresAt: { lte: now } }] };
  return status && isOpen(status) ? { status, expiresAt: { gt: now } } : { status };
}

/** Not Prisma's own cursor, which skips a row when the cursor's row has since been answered. */
async function beyond({ db }: Services, cursor: string, way: "gt" | "lt"): Promise<Prisma.ApprovalWhereInput> {
  const where = validated(idParams, { id: cursor }, "cursor");
  const { createdAt } = found(await db.approval.findUnique({ where, select: { createdAt: true } }), "such cursor");
  return { OR: [{ createdAt: { [way]: createdAt } }, { createdAt, id: { [way]: where.id } }] };
}

export const listApprovals: Handler<"GET /api/v1/approvals"> = async (services, { person, query }) => {
  const isBrief = query.detail === "brief";
  const order = query.order === "oldest" ? "asc" : "desc";
  const rest = query.after ? await beyond(services, query.after, order === "asc" ? "gt" : "lt") : {};
  const rows = await services.db.approval.findMany({
    where: {
      AND: [withStatus(query.status), visibleTo(person), rest],
      agent: query.agent,
      requestId: query.request_id,
    },
    orderBy: [{ createdAt: order }, { id: order }],
    take: query.limit + 1,
    omit: { sealedCall: isBrief },
  });
  const results = await resultsOf(services, rows);
  const { items, next } = pageOf(
    rows,
    query.limit,
    (row) => presentApproval(services, person, row, { call: unseal(services, row), isBrief, results }),
    (row) => row.id,
  );
  return { items: await Promise.all(items), next };
};

export async function findVisible({ db }: Services, person: PersonPrincipal, id: string) {
  const row = found(await db.approval.findUnique({ where: { id } }), "such approval request");
  const fault = !person.roles.includes("admin") && whyCannotAnswer(person, row);
  if (fault) throw new Problem("forbidden", fault);
  return row;
}

export const readApproval: Handler<"GET /api/v1/approvals/{id}"> = async (services, { person, params }) => {
  const row = await findVisible(services, person, params.id);
  return presentApproval(services, person, row, {
    call: unseal(services, row),
    results: await resultsOf(services, [row]),
  });
};

/** An approver is told only of those in their own inbox. */
export async function countPending({ db }: Services, person?: PersonPrincipal) {
  const mine = person?.roles.includes("approver") ? visibleTo(person) : {};
  const count = (tier: string) => db.approval.count({ where: { ...withStatus("pending"), ...mine, tier } });
  return { medium: await count("medium"), high: await count("high") };
}
