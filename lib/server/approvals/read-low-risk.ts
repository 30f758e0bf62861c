import { DAY_MS } from "@/lib/ledger/months";
import { presentEvent } from "@/lib/server/audit/event-store";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";

const MOST_SHOWN = 50;

export const listLowRisk: Handler<"GET /api/v1/approvals/low-risk"> = async ({ db }) => {
  const rows = await db.event.findMany({
    where: { type: "decision", outcome: "allow", tier: "low", occurredAt: { gt: new Date(Date.now() - DAY_MS) } },
    orderBy: { occurredAt: "desc" },
    take: MOST_SHOWN,
  });
  return wholeList(rows.map(presentEvent));
};
