import type { Alert } from "@/lib/contracts/monitoring";
import { can } from "@/lib/contracts/roles";
import { BASELINES } from "@/lib/server/monitoring/rollups/baselines";
import type { Alert as Row } from "@/lib/server/platform/generated/client";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { pageOf, pastCursor } from "@/lib/server/platform/page";

export const listAlerts: Handler<"GET /api/v1/alerts"> = async ({ db }, { query }) => {
  const { environment, agent, status, limit, after } = query;
  const rest = after && pastCursor("startedAt", await db.alert.findUnique({ where: { id: after } }), "lt");
  const rows = await db.alert.findMany({
    where: { environment, agent, status: status === "unresolved" ? { not: "resolved" } : status, ...rest },
    orderBy: [{ startedAt: "desc" }, { id: "desc" }],
    take: limit + 1,
  });
  return pageOf(rows, limit, present, ({ id }) => id);
};

export const updateAlert: Handler<"PATCH /api/v1/alerts/{id}"> = (services, { person, params: { id }, body }) =>
  services.change(async ({ tx, recordAction, announce }) => {
    const { status, note, expected } = body;
    // What the baseline learns, the breaker will let pass from then on.
    if (expected !== undefined && !can(person.roles, "breaker.restore")) {
      throw new Problem("forbidden", "Only an admin may say whether the baseline learns from this.");
    }
    const isResolving = status === "resolved";
    const { count } = await tx.alert.updateMany({
      where: { id, status: isResolving ? undefined : { not: "resolved" } },
      data: { status, note, expected, [isResolving ? "resolvedBy" : "acknowledgedBy"]: person.email },
    });
    const row = await tx.alert.findUnique({ where: { id } });
    if (!row) throw new Problem("not_found", "There is no such alert.");
    if (count === 0) throw new Problem("conflict", "This alert is resolved already.");

    const { environment, agent } = row;
    const detail = { alert_id: id, title: row.title, expected };
    recordAction(person, isResolving ? "alert.resolve" : "alert.acknowledge", {
      environment,
      agent,
      text: note,
      detail,
    });
    announce("monitoring", expected === undefined ? undefined : BASELINES);
    return present(row);
  });

function present({ startedAt, lastSeenAt, acknowledgedBy, resolvedBy, ...row }: Row): Alert {
  return {
    ...row,
    kind: row.kind as Alert["kind"],
    status: row.status as Alert["status"],
    started_at: startedAt.toISOString(),
    last_seen_at: lastSeenAt.toISOString(),
    acknowledged_by: acknowledgedBy,
    resolved_by: resolvedBy,
  };
}
