import type { Received } from "@/lib/contracts";
import type { PersonPrincipal } from "@/lib/server/access/principal";
import type { Prisma } from "@/lib/server/platform/generated/client";
import { found, Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { pastCursor, withinPage } from "@/lib/server/platform/page";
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

export const listApprovals: Handler<"GET /api/v1/approvals"> = async (services, { person, query }) => {
  const { approval } = services.db;
  const { after, limit } = query;
  const isBrief = query.detail === "brief";
  const [order, way] = query.order === "oldest" ? (["asc", "gt"] as const) : (["desc", "lt"] as const);
  const select = { id: true, createdAt: true };
  const rest = after ? pastCursor("createdAt", await approval.findUnique({ where: { id: after }, select }), way) : {};
  const orderBy = [{ createdAt: order }, { id: order }];
  const where = {
    AND: [withStatus(query.status), visibleTo(person), rest],
    agent: query.agent,
    requestId: query.request_id,
  };
  const ids = (await approval.findMany({ where, orderBy, take: limit + 1, select })).map(({ id }) => id);

  const taken = await withinPageBytes(services, ids.slice(0, limit), isBrief);
  const rows = await approval.findMany({
    where: { ...where, id: { in: taken } },
    orderBy,
    omit: { sealedCall: isBrief },
  });
  const results = await resultsOf(services, rows);
  const items = [];
  for (const row of rows)
    items.push(await presentApproval(services, person, row, { call: unseal(services, row), isBrief, results }));
  return { items, next: ids.length > taken.length ? (taken.at(-1) ?? null) : null };
};

/** An open request holds up to megabytes of arguments. */
async function withinPageBytes({ sql }: Services, ids: string[], isBrief: boolean): Promise<string[]> {
  const listed =
    "SELECT id, n, asked, sealed_call FROM unnest($1::uuid[]) WITH ORDINALITY AS listed (id, n) JOIN approvals USING (id)";
  const size = "octet_length(asked) + CASE WHEN $2 THEN 0 ELSE coalesce(octet_length(sealed_call), 0) END";
  const rows = await sql<{ id: string }>(`SELECT id FROM ${withinPage(listed, "n", { size })}`, [ids, isBrief]);
  return rows.map(({ id }) => id);
}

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
