import { maskSecrets } from "@/lib/filters";
import { inCausalOrder } from "@/lib/ledger/causal-order";
import { presentEvent } from "@/lib/server/audit/event-store";
import type { Handler } from "@/lib/server/platform/http/route";
import { LIGHT, unseal } from "./approval-record";
import { presentApproval, resultsOf } from "./present-approval";
import { findVisible } from "./read-approvals";
import { visibleTo } from "./requirements";

const MOST_SHOWN = 20;

export const readBackground: Handler<"GET /api/v1/approvals/{id}/background"> = async (
  services,
  { person, params },
) => {
  const { db } = services;
  const row = await findVisible(services, person, params.id);
  const { requestId, environment, agent, tool, tenant, user } = row;
  const isNotAnothers = [{ OR: [{ tenant }, { tenant: null }] }, { OR: [{ user }, { user: null }] }];

  // Only this agent's own events, so that another key can't put words on its card, and no other caller's.
  const latest = (types: string[], take: number, until?: Date) =>
    db.event.findMany({
      where: { requestId, environment, agent, AND: isNotAnothers, type: { in: types }, occurredAt: { lte: until } },
      orderBy: { occurredAt: "desc" },
      take,
    });
  const until = row.closedAt ?? undefined;
  const [[input], [plan], recent, similar] = await Promise.all([
    latest(["input"], 1, until),
    latest(["plan"], 1, until),
    latest(["note", "decision"], MOST_SHOWN + 2, row.createdAt),
    db.approval.findMany({
      where: { agent, tool, environment, id: { not: row.id }, decision: { not: null }, ...visibleTo(person) },
      orderBy: { createdAt: "desc" },
      take: MOST_SHOWN,
      ...LIGHT,
    }),
  ]);
  const steps = inCausalOrder(recent.map(presentEvent)).filter((event) => event.approval_id !== row.id);
  const results = await resultsOf(services, similar);
  return {
    input: (input && presentEvent(input).text) ?? null,
    plan: (plan && presentEvent(plan).steps) ?? [],
    steps: steps.slice(-MOST_SHOWN),
    more_steps: steps.length > MOST_SHOWN,
    current_text: maskSecrets(unseal(services, row)?.request.current_text).value ?? null,
    similar: await Promise.all(
      similar.map((other) => presentApproval(services, person, other, { isBrief: true, results })),
    ),
  };
};
